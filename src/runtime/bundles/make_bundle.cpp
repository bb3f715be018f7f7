// The free functions that make a bundle: from the program's kernels, or from other bundles.
#include "runtime/bundles/bundle_impl.hpp"

#include <algorithm>

namespace sycl {

using namespace falx::runtime;

namespace {

void check_not_empty(const std::vector<device>& devices) {
  if (devices.empty()) fail(errc::invalid, "a kernel bundle needs at least one device");
}

void check_devices(const context& owner, const std::vector<device>& devices) {
  check_not_empty(devices);
  for (const device& target : devices)
    if (!impl_of(owner)->contains(*impl_of(target)))
      fail(errc::invalid, impl_of(target)->description(), " is not in the bundle's context");
}

bool can_hold(bundle_state state, const std::vector<device>& devices) {
  const aspect needed =
      state == bundle_state::input ? aspect::online_compiler : aspect::online_linker;
  return state == bundle_state::executable ||
         std::ranges::all_of(devices, [&](const device& target) { return target.has(needed); });
}

using source_list = std::vector<const bundle_impl*>;

template <bundle_state State> source_list sources_of(list_view<kernel_bundle<State>> bundles) {
  source_list sources;
  for (const auto& bundle : bundles) sources.push_back(impl_of(bundle).get());
  return sources;
}

bool is_in_all(const source_list& sources, const device& target) {
  return std::ranges::all_of(sources, [&](const bundle_impl* source) {
    return std::ranges::count(source->devices, target) != 0;
  });
}

ref<bundle_impl> combine(bundle_state state, const source_list& sources,
                         const std::vector<device>& devices) {
  check_not_empty(devices);
  for (const device& target : devices)
    if (!is_in_all(sources, target))
      fail(errc::invalid, "a kernel bundle was not made for ", impl_of(target)->description());
  std::vector<kernel_id> kernels;
  constant_values constants;
  ref<native_programs> natives;
  for (const bundle_impl* source : sources) {
    if (source->context != sources.front()->context)
      fail(errc::invalid, "the kernel bundles belong to different contexts");
    kernels.insert(kernels.end(), source->kernels.begin(), source->kernels.end());
    constants.insert(source->constants.begin(), source->constants.end());
    if (source->natives)
      natives = natives ? natives->joined_with(*source->natives) : source->natives;
  }
  if (natives) {
    natives = natives->advanced_to(state, devices);
    std::ranges::copy(natives->new_kernels(), std::back_inserter(kernels));
  }
  return make_ref<bundle_impl>(state, sources.front()->context, devices, std::move(kernels),
                               std::move(constants), std::move(natives));
}

} // namespace

ref<bundle_impl> detail::make_bundle(bundle_state state, const context& owner,
                                     list_view<device> devices,
                                     const list_view<kernel_id>* kernels) {
  check_devices(owner, devices);
  if (!can_hold(state, devices))
    fail(errc::invalid, "a device lacks the online compiler or linker that this state needs");
  auto bundle = make_ref<bundle_impl>(
      state, impl_of(owner), devices,
      kernels ? *kernels : static_cast<const list_view<kernel_id>&>(kernel_ids()));
  for (const kernel_id& id : kernels ? *kernels : list_view<kernel_id>())
    if (!bundle->has_kernel(impl_of(id)->id_name))
      fail(errc::invalid, "none of the bundle's devices can run the kernel ", id.get_name());
  return bundle;
}

bool detail::can_make_bundle(bundle_state state, const context& owner, list_view<device> listed,
                             const list_view<kernel_id>* kernels) {
  const std::vector<device> devices = listed;
  check_devices(owner, devices);
  const auto runs = [&](const kernel_id& id) { return runs_on_any(id, devices); };
  return can_hold(state, devices) && (kernels ? std::ranges::all_of(*kernels, runs)
                                              : std::ranges::any_of(get_kernel_ids(), runs));
}

template <bundle_state State>
kernel_bundle<State> detail::join_bundles(list_view<kernel_bundle<State>> bundles) {
  const source_list sources = sources_of(bundles);
  if (sources.empty()) {
    // Even an empty bundle has a context, and the default one is as good as any.
    const context owner = platform().khr_get_default_context();
    return {from_impl, make_ref<bundle_impl>(State, impl_of(owner), owner.get_devices(),
                                             std::vector<kernel_id>())};
  }
  for (const bundle_impl* source : sources)
    if (!source->has_same_devices(*sources.front()))
      fail(errc::invalid, "kernel bundles for different devices cannot be joined");
  return {from_impl, combine(State, sources, sources.front()->devices)};
}

using detail::executable_bundle;
using detail::input_bundle;
using detail::object_bundle;

template input_bundle detail::join_bundles(list_view<input_bundle>);
template object_bundle detail::join_bundles(list_view<object_bundle>);
template executable_bundle detail::join_bundles(list_view<executable_bundle>);

object_bundle detail::compile_bundle(const input_bundle& input, list_view<device> devices,
                                     const property_list&) {
  return {from_impl, combine(bundle_state::object, {impl_of(input).get()}, devices)};
}

executable_bundle detail::link_bundles(list_view<object_bundle> objects,
                                       const list_view<device>* devices, const property_list&) {
  const source_list sources = sources_of(objects);
  if (sources.empty()) fail(errc::invalid, "there is no kernel bundle to link");
  if (devices) return {from_impl, combine(bundle_state::executable, sources, *devices)};
  std::vector<device> shared = sources.front()->devices;
  std::erase_if(shared, [&](const device& target) { return !is_in_all(sources, target); });
  return {from_impl, combine(bundle_state::executable, sources, shared)};
}

object_bundle compile(const input_bundle& input, const property_list& properties) {
  return compile(input, input.get_devices(), properties);
}

executable_bundle link(const object_bundle& object, const property_list& properties) {
  return link(object, object.get_devices(), properties);
}

executable_bundle build(const input_bundle& input, const property_list& properties) {
  return build(input, input.get_devices(), properties);
}

} // namespace sycl
