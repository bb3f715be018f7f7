// Sets of kernels, with the values of their specialization constants. The library defines the
// templates that have no body here, for each state.
#pragma once

#include <sycl/detail/bundle_base.hpp>

namespace sycl {

class kernel;

template <bundle_state State> class FALX_API kernel_bundle : public detail::bundle_base {
  template <bundle_state Actual, bundle_state Needed>
  using only_in = std::enable_if_t<Actual == Needed && Actual == State>;

public:
  using device_image_iterator = const device_image<State>*;

  using bundle_base::bundle_base;
  kernel_bundle() = delete;

  template <bundle_state Actual = State, class = only_in<Actual, bundle_state::executable>>
  auto get_kernel(const kernel_id& id) const {
    return typename kernel_of<Actual>::type{detail::from_impl, *this, id};
  }
  template <class KernelName, bundle_state Actual = State,
            class = only_in<Actual, bundle_state::executable>>
  auto get_kernel() const {
    return get_kernel(get_kernel_id<KernelName>());
  }

  template <auto& Id, bundle_state Actual = State, class = only_in<Actual, bundle_state::input>>
  void set_specialization_constant(detail::specialization_type<Id> value) {
    set_constant(&Id, __builtin_addressof(value), sizeof(value));
  }

  device_image_iterator begin() const;
  device_image_iterator end() const;

  friend bool operator==(const kernel_bundle& a, const kernel_bundle& b) { return a.equals(b); }
  friend bool operator!=(const kernel_bundle& a, const kernel_bundle& b) { return !a.equals(b); }

private:
  /// Defers the use of `kernel`, which holds a bundle, until it is complete.
  template <bundle_state> struct kernel_of {
    using type = kernel;
  };
  friend struct std::hash<kernel_bundle>;
};

namespace detail {

using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;
using executable_bundle = kernel_bundle<bundle_state::executable>;

// Null `kernels` stand for all that the devices can run.
FALX_API ref<falx::runtime::bundle_impl> make_bundle(bundle_state state, const context& owner,
                                                     list_view<device> devices,
                                                     const list_view<kernel_id>* kernels);
FALX_API bool can_make_bundle(bundle_state state, const context& owner, list_view<device> devices,
                              const list_view<kernel_id>* kernels);

template <bundle_state State>
FALX_API kernel_bundle<State> join_bundles(list_view<kernel_bundle<State>> bundles);
FALX_API object_bundle compile_bundle(const input_bundle& input, list_view<device> devices,
                                      const property_list& properties);
/// Null `devices` stand for those that all the objects have.
FALX_API executable_bundle link_bundles(list_view<object_bundle> objects,
                                        const list_view<device>* devices,
                                        const property_list& properties);

} // namespace detail

template <bundle_state State>
FALX_RELEASED kernel_bundle<State> get_kernel_bundle(const context& owner,
                                                     const std::vector<device>& devices) {
  return {detail::from_impl, detail::make_bundle(State, owner, devices, nullptr)};
}
template <bundle_state State>
FALX_RELEASED kernel_bundle<State> get_kernel_bundle(const context& owner,
                                                     const std::vector<device>& devices,
                                                     const std::vector<kernel_id>& kernels) {
  const detail::list_view<kernel_id> listed = kernels;
  return {detail::from_impl, detail::make_bundle(State, owner, devices, &listed)};
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context& owner) {
  return get_kernel_bundle<State>(owner, owner.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner,
                                       const std::vector<kernel_id>& kernels) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), kernels);
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return get_kernel_bundle<State>(owner, devices, {get_kernel_id<KernelName>()});
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner) {
  return get_kernel_bundle<KernelName, State>(owner, owner.get_devices());
}

template <bundle_state State, class Selector,
          class = std::enable_if_t<std::is_invocable_v<Selector&, const device_image<State>&>>>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       Selector selector) {
  std::vector<std::conditional_t<true, kernel_id, Selector>> chosen;
  for (const device_image<State>& image : get_kernel_bundle<State>(owner, devices))
    if (selector(image)) chosen.emplace_back(detail::from_impl, impl_of(image));
  return get_kernel_bundle<State>(owner, devices, chosen);
}
template <bundle_state State, class Selector,
          class = std::enable_if_t<std::is_invocable_v<Selector&, const device_image<State>&>>>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), selector);
}

template <bundle_state State>
FALX_RELEASED bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return detail::can_make_bundle(State, owner, devices, nullptr);
}
template <bundle_state State>
FALX_RELEASED bool has_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                     const std::vector<kernel_id>& kernels) {
  const detail::list_view<kernel_id> listed = kernels;
  return detail::can_make_bundle(State, owner, devices, &listed);
}

template <bundle_state State> bool has_kernel_bundle(const context& owner) {
  return has_kernel_bundle<State>(owner, owner.get_devices());
}
template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<kernel_id>& kernels) {
  return has_kernel_bundle<State>(owner, owner.get_devices(), kernels);
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return has_kernel_bundle<State>(owner, devices, {get_kernel_id<KernelName>()});
}
template <class KernelName, bundle_state State> bool has_kernel_bundle(const context& owner) {
  return has_kernel_bundle<KernelName, State>(owner, owner.get_devices());
}

template <bundle_state State>
FALX_RELEASED kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  return detail::join_bundles<State>(bundles);
}

FALX_API detail::object_bundle compile(const detail::input_bundle& input,
                                       const property_list& properties = {});
FALX_RELEASED_OVERLOAD
detail::object_bundle compile(const detail::input_bundle& input, const std::vector<device>& devices,
                              const property_list& properties = {}) {
  return detail::compile_bundle(input, devices, properties);
}

FALX_API detail::executable_bundle link(const detail::object_bundle& object,
                                        const property_list& properties = {});
FALX_RELEASED_OVERLOAD
detail::executable_bundle link(const detail::object_bundle& object,
                               const std::vector<device>& devices,
                               const property_list& properties = {}) {
  const detail::list_view<device> listed = devices;
  return detail::link_bundles({&object, 1}, &listed, properties);
}
FALX_RELEASED_OVERLOAD
detail::executable_bundle link(const std::vector<detail::object_bundle>& objects,
                               const property_list& properties = {}) {
  return detail::link_bundles(objects, nullptr, properties);
}
FALX_RELEASED_OVERLOAD
detail::executable_bundle link(const std::vector<detail::object_bundle>& objects,
                               const std::vector<device>& devices,
                               const property_list& properties = {}) {
  const detail::list_view<device> listed = devices;
  return detail::link_bundles(objects, &listed, properties);
}

FALX_API detail::executable_bundle build(const detail::input_bundle& input,
                                         const property_list& properties = {});
FALX_RELEASED_OVERLOAD
detail::executable_bundle build(const detail::input_bundle& input,
                                const std::vector<device>& devices,
                                const property_list& properties = {}) {
  return link(compile(input, devices, properties), properties);
}

} // namespace sycl

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State>& bundle) const noexcept {
    return bundle.hash();
  }
};
