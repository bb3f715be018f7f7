// The plugin interface, version 15.47. Its handles are opaque, so they are UR's own. Most of its
// numbers are OpenCL's.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <ur_api.h>

#include <cstdint>

namespace falx::pi {

using result = std::int32_t;

result to_pi(ur_result_t code);

/// What piPluginInit fills. Each pi* function has a fixed position in `slots`.
struct table {
  /// `function` takes the arguments of the pi* function, and returns a UR code.
  template <auto function> void set(int position) {
    slots[position] = address_of<function>(function);
  }

  char wanted_version[20];
  char offered_version[20];
  char* targets;
  void* slots[159];

private:
  template <auto function, class... Arguments>
  static void* address_of(ur_result_t (*)(Arguments...)) {
    return reinterpret_cast<void*>(
        +[](Arguments... arguments) { return to_pi(function(arguments...)); });
  }
};

void add_objects(table& plugin);
void add_commands(table& plugin);
void add_queries(table& plugin);

} // namespace falx::pi
