#pragma once

#include <cstdio>
#include <string>

namespace falx::adapter::spirv {

/// As lspci writes it.
inline std::string pci_address(unsigned domain, unsigned bus, unsigned slot, unsigned function) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", domain, bus, slot, function);
  return text;
}

} // namespace falx::adapter::spirv
