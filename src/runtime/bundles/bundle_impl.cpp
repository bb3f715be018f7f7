#include "runtime/bundles/bundle_impl.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

std::string_view id_name_of(const sycl::kernel_id& kernel) { return impl_of(kernel)->id_name; }

std::vector<sycl::device> distinct(const std::vector<sycl::device>& devices) {
  std::vector<sycl::device> result;
  for (const sycl::device& device : devices)
    if (std::ranges::count(result, device) == 0) result.push_back(device);
  return result;
}

std::vector<sycl::kernel_id> runnable(std::vector<sycl::kernel_id> kernels,
                                      const std::vector<sycl::device>& devices) {
  std::ranges::sort(kernels, {}, id_name_of);
  kernels.erase(std::unique(kernels.begin(), kernels.end()), kernels.end());
  std::erase_if(kernels, [&](const auto& kernel) { return !runs_on_any(kernel, devices); });
  return kernels;
}

} // namespace

bool runs_on_any(const sycl::kernel_id& kernel, const std::vector<sycl::device>& devices) {
  return std::ranges::any_of(
      devices, [&](const sycl::device& device) { return sycl::detail::runs_on(kernel, device); });
}

bundle_impl::bundle_impl(sycl::bundle_state state, ref<context_impl> context,
                         const std::vector<sycl::device>& devices,
                         std::vector<sycl::kernel_id> kernels, constant_values constants,
                         ref<native_programs> natives)
    : context(std::move(context)), devices(distinct(devices)),
      kernels(runnable(std::move(kernels), devices)), constants(std::move(constants)),
      natives(std::move(natives)) {
  const auto fill = [&]<sycl::bundle_state State>(image_list<State>& list) {
    if (State != state) return;
    for (const sycl::kernel_id& kernel : this->kernels)
      list.emplace_back(from_impl, impl_of(kernel));
  };
  std::apply([&](auto&... lists) { (fill(lists), ...); }, images);
}

bool bundle_impl::has_kernel(std::string_view id_name) const {
  return std::ranges::binary_search(kernels, id_name, {}, id_name_of);
}

bool bundle_impl::serves(const device_impl& device) const {
  const auto is_it = [&](const sycl::device& own) { return impl_of(own).get() == &device; };
  return std::ranges::any_of(devices, is_it) || (device.parent() && serves(*device.parent()));
}

bool bundle_impl::has_same_devices(const bundle_impl& other) const {
  return std::ranges::is_permutation(devices, other.devices);
}

general_kernel bundle_impl::code_of(const sycl::kernel_id& kernel, device_impl& device) const {
  if (const native_kernel* native = native_kernel::of(kernel)) {
    general_kernel code{native->handle.get()};
    FALX_UR(device, urKernelGetSubGroupInfo, code.handle, device.handle(),
            UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE, sizeof code.traits.sub_group_size,
            &code.traits.sub_group_size, nullptr);
    return code;
  }
  std::vector<specialization_value> values;
  values.reserve(constants.size());
  for (const auto& [id, bytes] : constants) values.push_back({id, bytes});
  return general_kernel_of(*context, device, *impl_of(kernel)->images().front(), values);
}

} // namespace falx::runtime

namespace sycl {
namespace detail {

bool bundle_base::empty() const noexcept { return impl_->kernels.empty() && !impl_->natives; }
backend bundle_base::get_backend() const noexcept { return get_context().get_backend(); }
context bundle_base::get_context() const noexcept { return {from_impl, impl_->context}; }
list_view<device> bundle_base::devices() const noexcept { return impl_->devices; }
list_view<kernel_id> bundle_base::kernels() const noexcept { return impl_->kernels; }

bool bundle_base::has_kernel(const kernel_id& id) const noexcept {
  return impl_->has_kernel(impl_of(id)->id_name);
}

bool bundle_base::has_kernel(const kernel_id& id, const device& target) const noexcept {
  return has_kernel(id) && runs_on(id, target);
}

bool bundle_base::contains_specialization_constants() const noexcept {
  return std::ranges::any_of(impl_->kernels,
                             [](const kernel_id& id) { return !impl_of(id)->constants().empty(); });
}

bool bundle_base::reads_constant(const void* constant_id) const noexcept {
  return std::ranges::any_of(impl_->kernels, [&](const kernel_id& id) {
    return std::ranges::count(impl_of(id)->constants(), constant_id) != 0;
  });
}

const void* bundle_base::constant(const void* id) const {
  const auto found = impl_->constants.find(id);
  return found == impl_->constants.end() ? id : found->second.data();
}

void bundle_base::set_constant(const void* id, const void* value, std::size_t size) {
  const auto* bytes = static_cast<const std::byte*>(value);
  impl_->constants[id].assign(bytes, bytes + size);
}

bool bundle_base::equals(const bundle_base& other) const noexcept {
  return impl_->context == other.impl_->context && impl_->has_same_devices(*other.impl_) &&
         impl_->kernels == other.impl_->kernels && impl_->constants == other.impl_->constants &&
         impl_->natives == other.impl_->natives;
}

std::size_t bundle_base::hash() const noexcept {
  std::size_t hash = impl_->context.hash();
  for (const kernel_id& id : impl_->kernels) hash = hash * 31 + impl_of(id).hash();
  return hash;
}

} // namespace detail

template <bundle_state State> const device_image<State>* kernel_bundle<State>::begin() const {
  return std::get<static_cast<int>(State)>(impl_of(*this)->images).data();
}

template <bundle_state State> const device_image<State>* kernel_bundle<State>::end() const {
  return begin() + impl_of(*this)->kernels.size();
}

template class kernel_bundle<bundle_state::input>;
template class kernel_bundle<bundle_state::object>;
template class kernel_bundle<bundle_state::executable>;

} // namespace sycl
