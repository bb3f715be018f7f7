#pragma once

#include "ur/layers/layer_set.hpp"
#include "ur/layers/tracing.hpp"

struct ur_loader_config_handle_t_ {
  std::atomic<uint32_t> references{1};
  std::atomic<falx::ur::layer_set> layers{0};
  falx::ur::code_locator locator;
};
