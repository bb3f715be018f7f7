#include "adapters/cuda_hip/program.hpp"

#include "adapters/cuda_hip/kernel.hpp"

namespace falx::adapter::cuda_hip {
namespace {

constexpr std::span<const std::uint8_t> no_binary[1];

} // namespace

program::program(adapter::context& owner, adapter::device* target, module_handle adopted,
                 bool owned)
    : adapter::program(owner, {&target, 1}, no_binary), modules_{adopted}, owns_modules_(owned) {
  as_gpu(*target).primary();
  build(nullptr);
}

program::~program() {
  if (!owns_modules_) return;
  for (std::size_t index = 0; index < modules_.size(); ++index) {
    const auto scope = as_gpu(*devices[index]).enter();
    driver::destroy(modules_[index]);
  }
}

void program::load() {
  for (std::size_t index = modules_.size(); index < devices.size(); ++index) {
    const auto scope = as_gpu(*devices[index]).enter();
    if (auto machine_code = driver::assemble(binaries[index]))
      binaries[index] = std::move(*machine_code);
    modules_.push_back(driver::load(binaries[index]));
  }
}

function_handle program::find_function(adapter::device& target, const char* name) const {
  module_handle loaded = modules_[index_of(target)];
  const auto scope = as_gpu(target).enter();
  return driver::find_function(loaded, name);
}

ref<adapter::kernel> program::make_kernel(const char* name) { return make<kernel>(*this, name); }

// A function lives as long as its module, so there is nothing to own.
ref<adapter::kernel> program::adopt_kernel(ur_native_handle_t native, bool) {
  const auto scope = as_gpu(*devices.front()).enter();
  return make_kernel(driver::name(reinterpret_cast<function_handle>(native)).c_str());
}

std::vector<std::string> program::kernel_names() {
  const auto scope = as_gpu(*devices.front()).enter();
  std::vector<std::string> names;
  for (function_handle each : driver::functions(modules_.front()))
    names.push_back(driver::name(each));
  return names;
}

std::span<std::byte> program::global_variable(adapter::device& target, const char* name) {
  module_handle loaded = modules_[index_of(target)];
  const auto scope = as_gpu(target).enter();
  const std::span<std::byte> variable = driver::find_variable(loaded, name);
  if (variable.empty())
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "the program has no variable \"", name, "\"");
  return variable;
}

void* program::function_address(adapter::device& target, const char* name) {
  if (function_handle found = find_function(target, name)) return found;
  throw failure(UR_RESULT_ERROR_INVALID_KERNEL_NAME, "the program has no function \"", name, "\"");
}

ur_native_handle_t program::native() {
  require_built();
  return reinterpret_cast<ur_native_handle_t>(modules_.front());
}

} // namespace falx::adapter::cuda_hip
