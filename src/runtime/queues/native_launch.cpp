#include "runtime/queues/native_launch.hpp"

namespace falx::runtime {
namespace {

struct native_launch final : ur_command {
  void enqueue(stream& on, std::span<const ur_event_handle_t> waits,
               ur_event_handle_t* done) override {
    const device_impl& device = on.device();
    auto* const handle = kernel->handle.get();
    const std::lock_guard lock(kernel->launching);
    for (const argument_value& each : arguments) {
      if (each.index < 0 || std::cmp_greater_equal(each.index, kernel->parameters))
        fail(errc::kernel_argument, "the kernel ", kernel->display_name, " has ",
             kernel->parameters, " parameters, so it has no argument ", each.index);
      if (each.address)
        FALX_UR(device, urKernelSetArgPointer, handle, each.index, nullptr, *each.address);
      else if (each.local_bytes != 0)
        FALX_UR(device, urKernelSetArgLocal, handle, each.index, each.local_bytes, nullptr);
      else
        FALX_UR(device, urKernelSetArgValue, handle, each.index, each.bytes.size(), nullptr,
                each.bytes.data());
    }
    constexpr std::array<std::size_t, 3> no_offset{};
    FALX_UR(device, urEnqueueKernelLaunch, on.handle(), handle, global.size(), no_offset.data(),
            global.data(), local ? local->data() : nullptr, 0, nullptr, waits.size(),
            waits.empty() ? nullptr : waits.data(), done);
  }

  ref<native_kernel> kernel;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::optional<std::array<std::size_t, 3>> local;
  std::vector<argument_value> arguments;
};

} // namespace

void launch_native(command_group& group, native_kernel& kernel, int dimensions,
                   const std::size_t* global_size, const std::size_t* local_size) {
  if (!kernel.is_compatible(group.device))
    fail(errc::kernel_not_supported, "the kernel ", kernel.display_name, " was not built for ",
         group.device.description());
  const auto launch = make_ref<native_launch>();
  launch->kernel = &kernel;
  if (global_size) std::reverse_copy(global_size, global_size + dimensions, launch->global.begin());
  if (local_size)
    std::reverse_copy(local_size, local_size + dimensions,
                      launch->local.emplace(std::array<std::size_t, 3>{1, 1, 1}).begin());
  group.set_command(lasting_name(kernel.display_name), launch.get());
  group.native_arguments = &launch->arguments;
}

} // namespace falx::runtime
