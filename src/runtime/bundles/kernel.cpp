// sycl::kernel and its queries.
#include "runtime/bundles/bundle_impl.hpp"
#include "runtime/kernels/geometry.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

const image::contents& image_of(const sycl::kernel& kernel) {
  const std::vector<image::descriptor*> images = impl_of(id_of(kernel))->images();
  if (images.empty())
    fail(errc::invalid, "the library of the kernel ", id_of(kernel).get_name(), " was unloaded");
  return runtime::contents_of(*images.front());
}

/// The sizes as the attribute gave them, then ones; zeros without the attribute.
sycl::range<3> required_group_size(const image::contents& image) {
  auto sizes = image.required_local_size;
  std::reverse(sizes.begin(), sizes.begin() + image.dimensions);
  return {sizes[0], sizes[1], sizes[2]};
}

std::string attributes_of(const image::contents& image) {
  std::vector<std::string> attributes;
  const auto add = [&](const char* name, const std::vector<std::string>& values) {
    if (!values.empty()) attributes.push_back(concat(name, '(', join(values, ","), ')'));
  };
  std::vector<std::string> sizes;
  for (int axis = image.dimensions; axis-- > 0 && image.required_local_size[0] != 0;)
    sizes.push_back(concat(image.required_local_size[axis]));
  add("reqd_work_group_size", sizes);
  if (image.required_sub_group_size != 0)
    add("reqd_sub_group_size", {concat(image.required_sub_group_size)});
  std::vector<std::string> aspects;
  aspects.reserve(image.required_aspects.size());
  for (const std::uint32_t aspect : image.required_aspects)
    aspects.emplace_back(name_of(static_cast<sycl::aspect>(aspect)));
  add("device_has", aspects);
  return join(attributes, " ");
}

/// A kernel on a device that can run it. Only what depends on its code makes it compile.
class kernel_on_device {
public:
  kernel_on_device(const sycl::kernel& kernel, const sycl::device& device)
      : kernel_(kernel), bundle_(impl_of(kernel.get_kernel_bundle())), device_(*impl_of(device)) {
    if (!bundle_->context->contains(device_) || !sycl::detail::runs_on(id_of(kernel), device))
      fail(errc::invalid, "the kernel ", id_of(kernel).get_name(), " cannot run on ",
           device_.description(), " in its context");
  }

  std::uint32_t sub_group_size() const { return std::max(code().traits.sub_group_size, 1U); }
  std::uint32_t required_sub_group_size() const {
    return native_ ? 0 : image_of(kernel_).required_sub_group_size;
  }

  sycl::range<3> required_size() const {
    if (!native_) return required_group_size(image_of(kernel_));
    const auto [x, y, z] =
        group_info<std::array<std::size_t, 3>>(UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE);
    return {z, y, x};
  }

  template <class T = std::size_t> T group_info(ur_kernel_group_info_t what) const {
    T value{};
    FALX_UR(device_, urKernelGetGroupInfo, code().handle, device_.handle(), what, sizeof value,
            &value, nullptr);
    return value;
  }

  std::size_t most_items() const {
    if (const std::size_t required = required_size().size()) return required;
    return std::min(group_info(UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE),
                    device_.limits().max_work_group_size);
  }

private:
  general_kernel code() const { return bundle_->code_of(id_of(kernel_), device_); }

  const sycl::kernel& kernel_;
  ref<bundle_impl> bundle_;
  device_impl& device_;
  const native_kernel* native_ = native_kernel::of(id_of(kernel_));
};

} // namespace
} // namespace falx::runtime

namespace sycl {

using namespace falx::runtime;

kernel::kernel(detail::from_impl_t, detail::executable_bundle bundle, kernel_id id)
    : bundle_(std::move(bundle)), id_(std::move(id)) {
  if (!bundle_.has_kernel(id_))
    fail(errc::invalid, "the kernel bundle does not hold the kernel ", id_.get_name());
}

std::size_t kernel::most_cooperative_groups(const device& target, std::size_t group_size,
                                            std::size_t local_bytes) const {
  if (group_size == 0)
    fail(errc::invalid, "max_num_work_groups needs a work-group that is not empty");
  const device_impl& on = *impl_of(target);
  const bool fits = group_size <= kernel_on_device(*this, target).most_items() &&
                    local_bytes <= on.limits().local_memory_bytes;
  return fits ? ::falx::runtime::most_cooperative_groups(on) : 0;
}

template <> FALX_API std::uint32_t kernel::answer<info::kernel::num_args>() const {
  if (const native_kernel* native = native_kernel::of(id_)) return native->parameters;
  fail(errc::invalid, "num_args is only for built-in kernels and those made by interoperability");
}

template <> FALX_API detail::text kernel::answer<info::kernel::attributes>() const {
  const native_kernel* native = native_kernel::of(id_);
  return native ? native->attributes : attributes_of(image_of(*this));
}

template <> FALX_API detail::text kernel::answer<info::kernel::function_name>() const {
  return impl_of(id_)->display_name;
}

template <> FALX_API context kernel::answer<info::kernel::context>() const { return get_context(); }

template <>
FALX_API range<3>
kernel::get_info<info::kernel_device_specific::global_work_size>(const device&) const {
  fail(errc::invalid, "global_work_size is only for built-in kernels and custom devices");
}

#define FALX_INFO(name, ...)                                                                       \
  template <>                                                                                      \
  FALX_API info::kernel_device_specific::name::return_type                                         \
  kernel::get_info<info::kernel_device_specific::name>(const device& target) const {               \
    [[maybe_unused]] const kernel_on_device it{*this, target};                                     \
    return __VA_ARGS__;                                                                            \
  }

FALX_INFO(work_group_size, it.most_items())
FALX_INFO(compile_work_group_size, it.required_size())
FALX_INFO(preferred_work_group_size_multiple,
          std::min<std::size_t>(it.sub_group_size(), it.most_items()))
FALX_INFO(private_mem_size, it.group_info(UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE))
FALX_INFO(max_num_sub_groups, (it.most_items() + it.sub_group_size() - 1) / it.sub_group_size())
FALX_INFO(compile_num_sub_groups, 0)
FALX_INFO(max_sub_group_size, it.sub_group_size())
FALX_INFO(compile_sub_group_size, it.required_sub_group_size())
#undef FALX_INFO

} // namespace sycl
