#include "runtime/errors.hpp"
#include "support/text.hpp"

#include <sycl/ext/oneapi/filter_selector.hpp>

#include <algorithm>

namespace sycl {
namespace {

bool is_backend_name(std::string_view word, backend which) {
  if (word.starts_with("ext_oneapi_")) word.remove_prefix(word.find("i_") + 2);
  return word == detail::backend_name(which);
}

void keep_those_of(std::string_view word, std::vector<device>& devices) {
  using enum info::device_type;
  constexpr std::pair<std::string_view, info::device_type> types[] = {
      {"cpu", cpu}, {"gpu", gpu}, {"acc", accelerator}, {"accelerator", accelerator}};
  if (const auto number = falx::parse_unsigned(word)) {
    devices = *number < devices.size() ? std::vector{devices[*number]} : std::vector<device>();
    return;
  }
  for (const auto& [name, type] : types)
    if (word == name) {
      std::erase_if(devices, [&](const device& each) {
        return each.get_info<info::device::device_type>() != type;
      });
      return;
    }
  for (const backend which :
       {backend::native_cpu, backend::cuda, backend::opencl, backend::level_zero, backend::hip})
    if (is_backend_name(word, which)) {
      std::erase_if(devices, [&](const device& each) { return each.get_backend() != which; });
      return;
    }
  falx::runtime::fail(errc::invalid, "filter_selector: \"", word,
                      "\" is no back end, type of device or number");
}

} // namespace

detail::owned_list<device> detail::devices_passing(list_view<char> filters) {
  const std::string text = falx::to_lower({filters.begin(), filters.end()});
  std::vector<device> admitted;
  for (const std::string_view filter : falx::split(text, ',')) {
    std::vector<device> devices = device::get_devices();
    for (const std::string_view word : falx::split(filter, ':')) keep_those_of(word, devices);
    admitted.insert(admitted.end(), devices.begin(), devices.end());
  }
  return admitted;
}

} // namespace sycl
