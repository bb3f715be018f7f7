#include "runtime/kernels/launch.hpp"

#include "runtime/kernels/geometry.hpp"

#include <algorithm>

namespace falx::runtime {

prepared_launch prepare_launch(context_impl& context, device_impl& device,
                               const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                               std::size_t local_alignment,
                               std::span<const specialization_value> constants) {
  const linked_kernel& kernel = link(*launch.image);
  variant_set& variants = variant_set::of(context, device, kernel);
  const geometry shape(device, *kernel.image, launch, local_bytes, local_alignment);
  if (shape.items() == 0 && kernel.image->kind != image::kind::looped) return {};

  const variant& code =
      variants.choose({kernel, constants, shape.facts(), shape.hints(),
                       static_cast<const std::byte*>(launch.closure), shape.items()});
  prepared_launch result{.kernel = code.code.kernel.get(), .block = shape.block_for(code)};
  if (launch.scratch_bytes_per_group != 0) {
    const auto& groups = result.block.group_count;
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(groups[0] * groups[1] * groups[2], launch.scratch_bytes_per_group,
                               &bytes) ||
        __builtin_add_overflow(bytes, abi::scratch_header_bytes, &result.scratch_bytes))
      fail(errc::memory_allocation, "kernel ", kernel.image->display_name,
           " has too many work-groups to keep a partial result for each");
  }
  return result;
}

std::string obstacle_to(const image::contents& image, const device_impl& device) {
  std::vector<sycl::aspect> needed;
  if ((image.features & image::uses_fp16) != 0) needed.push_back(sycl::aspect::fp16);
  if ((image.features & image::uses_fp64) != 0) needed.push_back(sycl::aspect::fp64);
  if ((image.features & image::uses_atomic64) != 0) needed.push_back(sycl::aspect::atomic64);
  for (const std::uint32_t each : image.required_aspects) needed.push_back(sycl::aspect(each));
  for (const sycl::aspect each : needed)
    if (!device.has(each)) return concat("it needs aspect::", name_of(each));

  const device_limits& limits = device.limits();
  if (const std::uint32_t size = image.required_sub_group_size;
      size != 0 && std::ranges::count(limits.sub_group_sizes, size) == 0)
    return concat("it needs sub-groups of ", size,
                  ", which is none of the device's sub_group_sizes");

  std::uint64_t group_size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    group_size *= image.required_local_size[axis];
    if (image.required_local_size[axis] > limits.max_local_size[axis] ||
        group_size > limits.max_work_group_size)
      return "its reqd_work_group_size is more than the device allows";
  }
  return {};
}

general_kernel general_kernel_of(context_impl& context, device_impl& device,
                                 image::descriptor& image,
                                 std::span<const specialization_value> constants) {
  const linked_kernel& kernel = link(image);
  const built_kernel& built =
      variant_set::of(context, device, kernel).general({kernel, constants}).code;
  return {built.kernel.get(), built.traits};
}

} // namespace falx::runtime
