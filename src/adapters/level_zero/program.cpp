#include "adapters/level_zero/program.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/spirv/kept_program.hpp"
#include "adapters/spirv/launch.hpp"

namespace falx::adapter::level_zero {
namespace {

std::string text_of(ze_module_build_log_handle_t log) {
  std::size_t size = 0;
  FALX_ZE(zeModuleBuildLogGetString, log, &size, nullptr);
  std::vector<char> text(size + 1);
  FALX_ZE(zeModuleBuildLogGetString, log, &size, text.data());
  return text.data();
}

owned<ze_module_handle_t> compile(ze_context_handle_t context, const device& target,
                                  std::span<const std::uint8_t> binary, std::string options) {
  if (target.code.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT)
    options += " -ze-fp32-correctly-rounded-divide-sqrt";
  // Otherwise offsets from a pointer parameter have 32 bits, and no sign.
  options += " -ze-opt-greater-than-4GB-buffer-required";
  const ze_module_desc_t description{ZE_STRUCTURE_TYPE_MODULE_DESC,
                                     nullptr,
                                     spirv::is_module(binary) ? ZE_MODULE_FORMAT_IL_SPIRV
                                                              : ZE_MODULE_FORMAT_NATIVE,
                                     binary.size(),
                                     binary.data(),
                                     options.c_str()};
  ze_module_handle_t made = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t status =
      FALX_ZE_TRY(zeModuleCreate, context, target.id, &description, &made, &log);
  const owned<ze_module_build_log_handle_t> held_log(log);
  if (status == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE && log)
    throw failure(UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE,
                  "the Level Zero driver cannot build the program: ", trim(text_of(log)));
  check(status, "zeModuleCreate");
  return owned<ze_module_handle_t>(made);
}

/// Empty if the driver gives none.
std::vector<std::uint8_t> native_binary_of(ze_module_handle_t module) {
  std::size_t size = 0;
  if (FALX_ZE_TRY(zeModuleGetNativeBinary, module, &size, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::vector<std::uint8_t> code(size);
  FALX_ZE(zeModuleGetNativeBinary, module, &size, code.data());
  return code;
}

kernel_facts read_facts(ze_kernel_handle_t handle, const device& target) {
  kernel_group_limit limit;
  ze_kernel_properties_t found{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES, &limit};
  FALX_ZE(zeKernelGetProperties, handle, &found);
  const std::size_t most = limit.value != 0 ? limit.value : target.compute.maxTotalGroupSize;
  return {.max_group_size = most,
          .preferred_group_multiple = found.maxSubgroupSize,
          .required_group_size = {found.requiredGroupSizeX, found.requiredGroupSizeY,
                                  found.requiredGroupSizeZ},
          .sub_group_size = found.maxSubgroupSize,
          .local_bytes = found.localMemSize,
          .private_bytes = found.privateMemSize,
          .best_group_size = std::min<std::size_t>(most, 256)};
}

struct argument_setter {
  void value(std::uint32_t index, std::span<const std::byte> bytes) const {
    FALX_ZE(zeKernelSetArgumentValue, handle, index, bytes.size(), bytes.data());
  }
  void pointer(std::uint32_t index, const void* address) const {
    // Intel's driver refuses the value null, and takes no value for it.
    FALX_ZE(zeKernelSetArgumentValue, handle, index, sizeof address,
            address ? static_cast<const void*>(&address) : nullptr);
  }
  void local(std::uint32_t index, std::size_t size) const {
    FALX_ZE(zeKernelSetArgumentValue, handle, index, size, nullptr);
  }
  void large_closure(std::uint32_t index, std::span<const std::byte> bytes) const {
    const std::shared_ptr<void> copy = allocate_visible(context, bytes.size());
    held.push_back(copy);
    pointer(index, std::memcpy(copy.get(), bytes.data(), bytes.size()));
  }

  ze_context_handle_t context;
  ze_kernel_handle_t handle;
  std::vector<std::shared_ptr<const void>>& held;
};

} // namespace

void program::load() {
  for (std::size_t index = modules_.size(); index < devices.size(); ++index) {
    const auto& target = static_cast<device&>(*devices[index]);
    const auto kept = spirv::kept_program::unpack(binaries[index]);
    const std::string model = target.model();
    modules_.push_back(compile(static_cast<context&>(*home).id(), target,
                               kept.model == model ? kept.native : kept.portable, build_options));
    if (kept.model == model || !spirv::is_module(kept.portable)) continue;
    const auto native = native_binary_of(modules_.back().get());
    if (!native.empty()) binaries[index] = spirv::kept_program{kept.portable, model, native}.pack();
  }
}

ur_native_handle_t program::native() {
  require_built();
  return native_of(modules_.front());
}

ref<adapter::kernel> program::make_kernel(const char* name) {
  return make<kernel>(*this, name, modules_);
}

std::vector<std::string> program::kernel_names() {
  const auto names = FALX_ZE_LIST(+"", zeModuleGetKernelNames, modules_.front().get());
  return {names.begin(), names.end()};
}

kernel::kernel(program& owner, const char* kernel_name,
               std::span<const owned<ze_module_handle_t>> modules)
    : adapter::kernel(owner, kernel_name) {
  const ze_kernel_desc_t description{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, kernel_name};
  for (const auto& module : modules) {
    auto handle = FALX_ZE_MAKE(kernel, zeKernelCreate, module.get(), &description);
    if (spirv::accesses_indirectly(name))
      FALX_ZE(zeKernelSetIndirectAccess, handle.get(),
              ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                  ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
    const auto& target = static_cast<device&>(*owner.devices[forms_.size()]);
    const kernel_facts found = read_facts(handle.get(), target);
    forms_.push_back({std::move(handle), found});
  }
}

kernel::form& kernel::form_for(const adapter::device& target) {
  return forms_[home->index_of(target)];
}

void kernel::append(ze_command_list_handle_t list, const adapter::device& target,
                    const launch_operation& operation, ze_event_handle_t done,
                    std::vector<std::shared_ptr<const void>>& held) {
  if (operation.standard && operation.standard->cooperative) unsupported("cooperative launches");
  const extent offset = operation.standard ? operation.standard->global_offset : extent{};
  if (std::ranges::max(offset) > UINT32_MAX) unsupported("global offsets of more than 32 bits");
  const extent local = spirv::group_size_of(operation);
  const auto [x, y, z] = operation.block->grid;
  const ze_group_count_t grid{x, y, z};

  form& chosen = form_for(target);
  auto* const handle = chosen.handle.get();
  const std::lock_guard lock(mutex_);
  spirv::set_arguments(operation,
                       argument_setter{static_cast<context&>(*home->home).id(), handle, held});
  FALX_ZE(zeKernelSetGroupSize, handle, local[0], local[1], local[2]);
  if (offset != chosen.offset)
    FALX_ZE(zeKernelSetGlobalOffsetExp, handle, offset[0], offset[1], offset[2]);
  chosen.offset = offset;
  FALX_ZE(zeCommandListAppendLaunchKernel, list, handle, &grid, done, 0, nullptr);
}

void kernel::destroy() noexcept {
  log_if_it_fails([&] { home->home->finish(); });
  delete this;
}

} // namespace falx::adapter::level_zero
