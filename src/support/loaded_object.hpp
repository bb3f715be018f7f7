// Which program or library holds an address. Unlike dladdr, this does not take the lock that a
// library's constructors run under; unlike _dl_find_object, it is in glibc 2.28.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <link.h>

namespace falx {

struct loaded_object {
  /// Null if no object holds the address, and empty for the program.
  const char* path = nullptr;
  std::uintptr_t base = 0;
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
};

inline loaded_object object_holding(std::uintptr_t address) {
  struct search {
    std::uintptr_t address;
    loaded_object found;
  } state{address, {}};
  const auto look = [](dl_phdr_info* object, std::size_t, void* data) {
    loaded_object each{object->dlpi_name, object->dlpi_addr, UINTPTR_MAX, 0};
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      each.start = std::min(each.start, each.base + segment.p_vaddr);
      each.end = std::max(each.end, each.base + segment.p_vaddr + segment.p_memsz);
    }
    auto& [wanted, found] = *static_cast<search*>(data);
    if (wanted < each.start || wanted >= each.end) return 0;
    found = each;
    return 1;
  };
  dl_iterate_phdr(look, &state);
  return state.found;
}

} // namespace falx
