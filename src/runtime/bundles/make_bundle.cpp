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

ref<bundle_impl> make_bundle(bundle_state state, const context& owner,
                             const std::vector<device>& devices, std::vector<kernel_id> kernels) {
  check_devices(owner, devices);
  if (!can_hold(state, devices))
    fail(errc::invalid, "a device lacks the online compiler or linker that this state needs");
  return make_ref<bundle_impl>(state, impl_of(owner), devices, std::move(kernels));
}

using source_list = std::vector<const bundle_impl*>;

template <bundle_state State>
source_list sources_of(const std::vector<kernel_bundle<State>>& bundles) {
  if (bundles.empty()) fail(errc::invalid, "there is no kernel bundle to link");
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
  for (const bundle_impl* source : sources) {
    if (source->context != sources.front()->context)
      fail(errc::invalid, "the kernel bundles belong to different contexts");
    kernels.insert(kernels.end(), source->kernels.begin(), source->kernels.end());
    constants.insert(source->constants.begin(), source->constants.end());
  }
  return make_ref<bundle_impl>(state, sources.front()->context, devices, std::move(kernels),
                               std::move(constants));
}

} // namespace

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return {from_impl, make_bundle(State, owner, devices, get_kernel_ids())};
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& kernels) {
  kernel_bundle<State> bundle{from_impl, make_bundle(State, owner, devices, kernels)};
  for (const kernel_id& id : kernels)
    if (!bundle.has_kernel(id))
      fail(errc::invalid, "none of the bundle's devices can run the kernel ", id.get_name());
  return bundle;
}

template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  check_devices(owner, devices);
  const auto runs = [&](const kernel_id& id) { return runs_on_any(id, devices); };
  return can_hold(State, devices) && std::ranges::any_of(get_kernel_ids(), runs);
}

template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices,
                       const std::vector<kernel_id>& kernels) {
  check_devices(owner, devices);
  const auto runs = [&](const kernel_id& id) { return runs_on_any(id, devices); };
  return can_hold(State, devices) && std::ranges::all_of(kernels, runs);
}

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  if (bundles.empty()) {
    // Even an empty bundle has a context, and the default one is as good as any.
    const context owner = platform().khr_get_default_context();
    return {from_impl, make_ref<bundle_impl>(State, impl_of(owner), owner.get_devices(),
                                             std::vector<kernel_id>())};
  }
  const source_list sources = sources_of(bundles);
  for (const bundle_impl* source : sources)
    if (!source->has_same_devices(*sources.front()))
      fail(errc::invalid, "kernel bundles for different devices cannot be joined");
  return {from_impl, combine(State, sources, sources.front()->devices)};
}

#define FALX_FOR_STATE(state)                                                                      \
  template kernel_bundle<state> get_kernel_bundle<state>(const context&,                           \
                                                         const std::vector<device>&);              \
  template kernel_bundle<state> get_kernel_bundle<state>(                                          \
      const context&, const std::vector<device>&, const std::vector<kernel_id>&);                  \
  template bool has_kernel_bundle<state>(const context&, const std::vector<device>&);              \
  template bool has_kernel_bundle<state>(const context&, const std::vector<device>&,               \
                                         const std::vector<kernel_id>&);                           \
  template kernel_bundle<state> join(const std::vector<kernel_bundle<state>>&);
FALX_FOR_STATE(bundle_state::input)
FALX_FOR_STATE(bundle_state::object)
FALX_FOR_STATE(bundle_state::executable)

using detail::executable_bundle;
using detail::input_bundle;
using detail::object_bundle;

object_bundle compile(const input_bundle& input, const std::vector<device>& devices,
                      const property_list&) {
  return {from_impl, combine(bundle_state::object, {impl_of(input).get()}, devices)};
}

object_bundle compile(const input_bundle& input, const property_list& properties) {
  return compile(input, input.get_devices(), properties);
}

executable_bundle link(const std::vector<object_bundle>& objects,
                       const std::vector<device>& devices, const property_list&) {
  return {from_impl, combine(bundle_state::executable, sources_of(objects), devices)};
}

executable_bundle link(const std::vector<object_bundle>& objects, const property_list& properties) {
  const source_list sources = sources_of(objects);
  std::vector<device> shared = sources.front()->devices;
  std::erase_if(shared, [&](const device& target) { return !is_in_all(sources, target); });
  return link(objects, shared, properties);
}

executable_bundle link(const object_bundle& object, const std::vector<device>& devices,
                       const property_list& properties) {
  return link(std::vector<object_bundle>(1, object), devices, properties);
}

executable_bundle link(const object_bundle& object, const property_list& properties) {
  return link(object, object.get_devices(), properties);
}

executable_bundle build(const input_bundle& input, const std::vector<device>& devices,
                        const property_list& properties) {
  return link(compile(input, devices, properties), properties);
}

executable_bundle build(const input_bundle& input, const property_list& properties) {
  return build(input, input.get_devices(), properties);
}

} // namespace sycl
