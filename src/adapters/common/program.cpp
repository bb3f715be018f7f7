#include "adapters/common/program.hpp"

#include "adapters/common/backend.hpp"

namespace falx::adapter {

program::program(context& owner, std::span<device* const> targets,
                 std::span<const std::span<const std::uint8_t>> target_binaries)
    : home(&owner), devices(targets.begin(), targets.end()) {
  for (const auto binary : target_binaries) binaries.emplace_back(binary.begin(), binary.end());
}

void program::build(const char* options) {
  const std::lock_guard lock(build_mutex_);
  if (status == UR_PROGRAM_BUILD_STATUS_SUCCESS) return;
  build_options = options ? options : "";
  try {
    load();
    status = UR_PROGRAM_BUILD_STATUS_SUCCESS;
  } catch (const std::exception& cause) {
    status = UR_PROGRAM_BUILD_STATUS_ERROR;
    build_log = cause.what();
    throw;
  }
}

void program::require_built() const {
  if (status != UR_PROGRAM_BUILD_STATUS_SUCCESS)
    throw failure(UR_RESULT_ERROR_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

std::size_t program::index_of(const device& target) const {
  for (std::size_t index = 0; index < devices.size(); ++index)
    if (devices[index].get() == &target) return index;
  throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "the program was not built for this device");
}

std::vector<std::string> program::kernel_names() {
  throw failure(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION, "this device cannot list kernels");
}

std::span<std::byte> program::global_variable(device&, const char*) {
  unsupported("global variables");
}

void* program::function_address(device&, const char*) { unsupported("function pointers"); }

ref<kernel> program::adopt_kernel(ur_native_handle_t native, bool) {
  return from_own_native<kernel>(native);
}

void program::destroy() noexcept {
  log_if_it_fails([&] { home->finish(); });
  delete this;
}

std::uint32_t kernel::max_cooperative_groups(device&, std::size_t, std::size_t) {
  unsupported("cooperative launches");
}

} // namespace falx::adapter
