#include "adapters/cuda_hip/kernel.hpp"

#include "abi/group_size.hpp"

namespace falx::adapter::cuda_hip {
namespace {

/// A driver sets this much aside for each thread when it starts, and more only at a launch.
constexpr std::uint32_t usual_stack_bytes = 1024;

std::size_t best_group_size(const device_function& function) {
  return abi::best_group_size(
      function.facts.max_group_size, function.owner.facts.warp_size,
      [&](std::size_t size) { return driver::groups_per_unit(function.handle, size, 0); });
}

void check_shape(device_function& function, const std::string& name,
                 const abi::launch_block& shape) {
  const driver::device_facts& limits = function.owner.facts;
  std::uint64_t group_size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (shape.local_size[axis] > limits.max_group_extent[axis])
      throw failure(UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, "a work-group of ", name, " is ",
                    shape.local_size[axis], " long on axis ", axis, "; the limit is ",
                    limits.max_group_extent[axis]);
    if (shape.grid[axis] > limits.max_grid[axis])
      throw failure(UR_RESULT_ERROR_INVALID_VALUE, name, " has ", shape.grid[axis],
                    " work-groups on axis ", axis, "; the limit is ", limits.max_grid[axis]);
    group_size *= shape.local_size[axis];
  }
  if (group_size > function.facts.max_group_size)
    throw failure(UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, "a work-group of ", name, " has ",
                  group_size, " work-items; with its ", function.facts.registers,
                  " registers each, the limit is ", function.facts.max_group_size);
  if (!function.reserve_local_bytes(shape.local_bytes))
    throw failure(UR_RESULT_ERROR_OUT_OF_RESOURCES, name, " needs ",
                  std::size_t{shape.local_bytes} + function.facts.static_local_bytes,
                  " bytes of local memory; the limit is ", limits.local_bytes);
}

} // namespace

device_function::device_function(device& target, function_handle function)
    : owner(target), handle(function), facts(driver::describe(function)),
      allowed_local_bytes_(facts.dynamic_local_bytes) {}

const std::optional<std::vector<std::size_t>>& device_function::parameter_sizes() const {
  std::call_once(has_parameter_sizes_, [&] { parameter_sizes_ = driver::parameter_sizes(handle); });
  return parameter_sizes_;
}

bool device_function::reserve_local_bytes(std::size_t bytes) {
  if (bytes <= allowed_local_bytes_.load(std::memory_order_acquire)) return true;
  // Always the most there is, so that no thread lowers what another relies on.
  const std::size_t most = owner.facts.local_bytes - facts.static_local_bytes;
  if (bytes > most) return false;
  driver::allow_local_bytes(handle, most);
  allowed_local_bytes_.store(most, std::memory_order_release);
  return true;
}

kernel::kernel(program& owner, const char* kernel_name) : adapter::kernel(owner, kernel_name) {
  for (const ref<adapter::device>& target : owner.devices) {
    const auto scope = as_gpu(*target).enter();
    function_handle found = owner.find_function(*target, kernel_name);
    if (!found)
      throw failure(UR_RESULT_ERROR_INVALID_KERNEL_NAME, "the program has no kernel \"", name,
                    "\"");
    functions_.emplace_back(as_gpu(*target), found);
  }
}

device_function& kernel::on(const adapter::device& target) {
  return functions_[home->index_of(target)];
}

kernel_facts kernel::facts(adapter::device& target) {
  const device_function& function = on(target);
  const auto scope = function.owner.enter();
  return {.max_group_size = function.facts.max_group_size,
          .preferred_group_multiple = function.owner.facts.warp_size,
          .sub_group_size = function.owner.facts.warp_size,
          .local_bytes = function.facts.static_local_bytes,
          .private_bytes = function.facts.private_bytes,
          .registers = function.facts.registers,
          .best_group_size = best_group_size(function)};
}

std::uint32_t kernel::max_cooperative_groups(adapter::device& target, std::size_t group_size,
                                             std::size_t local_bytes) {
  device_function& function = on(target);
  const auto scope = function.owner.enter();
  if (group_size > function.facts.max_group_size || !function.reserve_local_bytes(local_bytes))
    return 0;
  return function.owner.facts.compute_units *
         driver::groups_per_unit(function.handle, group_size, local_bytes);
}

ur_native_handle_t kernel::native() {
  return reinterpret_cast<ur_native_handle_t>(functions_.front().handle);
}

prepared_launch::prepared_launch(device& target, const launch_operation& operation,
                                 const void* large_closure, std::uint64_t* stamp)
    : code_(*operation.code), function_(static_cast<kernel*>(operation.code)->on(target)),
      large_closure_(large_closure), stamp_(stamp),
      arguments_{operation.block, operation.closure.data(), static_cast<const void*>(&stamp_)} {
  check_shape(function_, code_.name, *operation.block);
  call = {function_.handle, operation.block, arguments_.data(), driver::launch_mode::plain};
  if (target.facts.dependent_launch && (operation.block->flags & abi::waits_in_code))
    call.mode = driver::launch_mode::dependent;
  if (operation.standard)
    pass_each_argument(operation);
  else if (large_closure)
    arguments_[1] = static_cast<const void*>(&large_closure_);
  else if (operation.closure.empty())
    arguments_[1] = operation.block; // The driver reads a placeholder even so.
}

void prepared_launch::start(stream_handle stream) const try {
  driver::launch(stream, call);
} catch (const failure& cause) {
  const std::uint32_t bytes = function_.facts.private_bytes;
  if (bytes <= usual_stack_bytes || cause.code == UR_RESULT_ERROR_DEVICE_LOST) throw;
  failure explained(cause.code, cause.what(), "; ", code_.name, " needs ", bytes,
                    " bytes of private memory for every work-item that the device can run at once");
  explained.driver_code = cause.driver_code;
  throw failure(explained);
}

void prepared_launch::pass_each_argument(const launch_operation& operation) {
  const standard_launch& standard = *operation.standard;
  if (standard.global_offset != std::array<std::size_t, 3>{}) unsupported("a global offset");
  const std::span<const std::uint32_t> offsets = standard.argument_offsets;
  if (const auto& sizes = function_.parameter_sizes()) {
    if (offsets.size() < sizes->size())
      throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX, operation.code->name, " takes ",
                    sizes->size(), " arguments, and ", offsets.size(), " were set");
    for (std::size_t index = 0; index < sizes->size(); ++index) {
      const std::size_t end =
          index + 1 < offsets.size() ? offsets[index + 1] : operation.closure.size();
      if (offsets[index] + (*sizes)[index] > end)
        throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, "argument ", index, " of ",
                      operation.code->name, " takes ", (*sizes)[index], " bytes");
    }
  }
  for (const std::uint32_t offset : offsets)
    separate_arguments_.push_back(operation.closure.data() + offset);
  call.arguments = separate_arguments_.data();
  if (standard.cooperative) call.mode = driver::launch_mode::cooperative;
}

} // namespace falx::adapter::cuda_hip
