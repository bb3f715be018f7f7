#include "runtime/platform/inventory.hpp"

#include <sycl/device_selector.hpp>

#include <algorithm>
#include <numeric>

namespace sycl {

using namespace ::falx::runtime;

namespace {

template <class T> bool lists(const std::vector<T>& list, const T& value) {
  return std::ranges::find(list, value) != list.end();
}

void require_partition(const device& whole, info::partition_property how, const char* name) {
  if (!lists(whole.get_info<info::device::partition_properties>(), how))
    fail(errc::feature_not_supported, impl_of(whole)->description(), " does not support ", name);
}

void require_units(device_impl& whole, std::size_t units) {
  if (units == 0 || units > whole.limits().compute_units)
    fail(errc::invalid, "cannot make sub-devices from ", units,
         " compute units: ", whole.description(), " has ", whole.limits().compute_units);
}

std::vector<device> split(device_impl& whole, std::span<const ur_device_partition_property_t> how) {
  std::vector<device> parts;
  for (ur::device& part : whole.partition(how))
    parts.emplace_back(
        from_impl, make_ref<device_impl>(whole.platform(), std::move(part),
                                         ::falx::concat(whole.index(), '.', parts.size()), &whole));
  return parts;
}

} // namespace

device::device() : device(default_selector_v) {}

backend device::get_backend() const noexcept { return impl_->platform().backend(); }
bool device::is_cpu() const { return impl_->type() == info::device_type::cpu; }
bool device::is_gpu() const { return impl_->type() == info::device_type::gpu; }
bool device::is_accelerator() const { return impl_->type() == info::device_type::accelerator; }
platform device::get_platform() const { return {from_impl, &impl_->platform()}; }
bool device::has(aspect which) const { return impl_->has(which); }

bool device::lists_extension(list_view<char> name) const {
  return lists<std::string>(get_info<info::device::extensions>(), name);
}

owned_list<device> device::devices(info::device_type type) {
  return devices_of_type(inventory::get().devices(), type);
}

owned_list<device> device::split_equally(std::size_t count) const {
  require_partition(*this, info::partition_property::partition_equally, "partition_equally");
  require_units(*impl_, count);
  const ur_device_partition_property_t how{UR_DEVICE_PARTITION_EQUALLY,
                                           {.equally = static_cast<std::uint32_t>(count)}};
  return split(*impl_, {&how, 1});
}

owned_list<device> device::split_by_counts(list_view<std::size_t> counts) const {
  require_partition(*this, info::partition_property::partition_by_counts, "partition_by_counts");
  std::vector<ur_device_partition_property_t> how;
  for (const std::size_t count : counts) {
    if (count == 0) continue;
    require_units(*impl_, count);
    how.push_back({UR_DEVICE_PARTITION_BY_COUNTS, {.count = static_cast<std::uint32_t>(count)}});
  }
  require_units(*impl_, std::reduce(counts.begin(), counts.end()));
  return split(*impl_, how);
}

owned_list<device> device::split_by_domain(info::partition_affinity_domain domain) const {
  require_partition(*this, info::partition_property::partition_by_affinity_domain,
                    "partition_by_affinity_domain");
  if (!lists(get_info<info::device::partition_affinity_domains>(), domain))
    fail(errc::feature_not_supported, impl_->description(),
         " cannot be split by that affinity domain");
  // UR's flags stand in the order of SYCL's enumerators after not_applicable.
  const ur_device_partition_property_t how{
      UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
      {.affinity_domain = 1U << (static_cast<int>(domain) - 1)}};
  return split(*impl_, {&how, 1});
}

} // namespace sycl
