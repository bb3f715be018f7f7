#include "runtime/platform/inventory.hpp"

#include "support/error.hpp"
#include "support/local_rank.hpp"

#include <algorithm>

#include <glob.h>

namespace falx::runtime {
namespace {

using sycl::ext::falx::absence;

constinit std::mutex instance_mutex;
constinit inventory* instance = nullptr;

/// Reads the handles that `get(count, handles, count_out)` lists.
template <class Handle, class Get> std::vector<Handle> list(const Get& get) {
  std::uint32_t count = 0;
  ur_result_t result = get(0, nullptr, &count);
  std::vector<Handle> handles(count);
  if (result == UR_RESULT_SUCCESS && count != 0) result = get(count, handles.data(), nullptr);
  if (result != UR_RESULT_SUCCESS)
    fail(errc::runtime, "listing its devices failed with ", ur::name_of(result));
  return handles;
}

std::optional<sycl::backend> backend_of(ur_adapter_handle_t adapter) {
  ur_backend_t backend = UR_BACKEND_UNKNOWN;
  urAdapterGetInfo(adapter, UR_ADAPTER_INFO_BACKEND, sizeof backend, &backend, nullptr);
  switch (backend) {
  case UR_BACKEND_NATIVE_CPU: return sycl::backend::native_cpu;
  case UR_BACKEND_CUDA: return sycl::backend::cuda;
  case UR_BACKEND_OPENCL: return sycl::backend::opencl;
  case UR_BACKEND_LEVEL_ZERO: return sycl::backend::level_zero;
  case UR_BACKEND_HIP: return sycl::backend::hip;
  default: return std::nullopt;
  }
}

selection::device_facts facts_of(const device_impl& device) {
  const platform_impl& platform = device.platform();
  return {static_cast<selection::backend>(platform.backend()),
          selection_type(device.type()),
          device.info<std::uint32_t>(UR_DEVICE_INFO_VENDOR_ID),
          device.name(),
          device.info<std::string>(UR_DEVICE_INFO_DRIVER_VERSION),
          platform.text(UR_PLATFORM_INFO_NAME),
          platform.text(UR_PLATFORM_INFO_VERSION)};
}

std::vector<ur::device> next_level(const device_impl& device) {
  ur_device_partition_property_t how{UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, {}};
  how.value.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE;
  const auto domains =
      device.optional_info<std::uint32_t>(UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN);
  if ((domains & how.value.affinity_domain) == 0) return {};
  return device.partition({&how, 1});
}

bool is_fallback(const platform_impl& platform) {
  return is_fallback(static_cast<selection::backend>(platform.backend()));
}

bool is_integrated(const device_impl& device) {
  return device.optional_info<ur_bool_t>(UR_DEVICE_INFO_HOST_UNIFIED_MEMORY) != 0;
}

/// A driver reaches a GPU through one of these files; the last is that of WSL.
bool machine_has_gpu() {
  glob_t found{};
  const bool exists =
      glob("/dev/{dri/renderD*,nvidia[0-9]*,kfd,dxg}", GLOB_BRACE, nullptr, &found) == 0;
  globfree(&found);
  return exists;
}

std::string text_or_empty(const char* text) { return text ? text : ""; }

} // namespace

inventory& inventory::get() {
  const std::lock_guard lock(instance_mutex);
  try {
    if (!instance) instance = new inventory();
  } catch (const setting_error& failure) {
    fail(errc::invalid, failure.what());
  }
  return *instance;
}

void inventory::close() {
  std::unique_lock lock(instance_mutex);
  const std::unique_ptr<inventory> closing(std::exchange(instance, nullptr));
  lock.unlock();
}

inventory::inventory() {
  const auto handles = list<ur_adapter_handle_t>(urFalxLoaderGetNativeAdapters);
  const std::vector<ur::adapter> adapters(handles.begin(), handles.end());
  for (const ur::adapter& adapter : adapters) add_adapter(adapter.get());
  native_adapter_count_ = adapters.size();
  share_among_ranks();
  native_devices_ = devices_;
}

void inventory::complete() {
  std::call_once(completed_, [this] {
    const auto handles = list<ur_adapter_handle_t>(urAdapterGet);
    const std::vector<ur::adapter> adapters(handles.begin(), handles.end());
    for (const ur::adapter& adapter : std::span(adapters).subspan(native_adapter_count_))
      add_adapter(adapter.get());
    note_loader_failures();
    if (!devices_.empty() && is_fallback(devices_.front()->platform())) share_among_ranks();
  });
}

const std::vector<ref<device_impl>>& inventory::devices() {
  complete();
  return devices_;
}

const std::vector<absence>& inventory::absences() {
  complete();
  return absences_;
}

/// Selectors give a tie to the first device, so each rank puts another of the best ones there.
void inventory::share_among_ranks() {
  const auto rank = rank_that_shares_the_node();
  if (!rank || devices_.empty()) return;
  const int best = score(*devices_.front());
  const auto equals = std::ranges::count(
      devices_, best, [this](const ref<device_impl>& each) { return score(*each); });
  std::rotate(devices_.begin(), devices_.begin() + rank->index % equals, devices_.begin() + equals);
}

bool inventory::outranks_fallbacks(const device_impl& device, bool among_cpus) const {
  if (const auto liked = rules_.preferred_backend(); liked && is_fallback(*liked)) return false;
  if (device.type() == sycl::info::device_type::gpu && !is_integrated(device)) return true;
  return among_cpus || !machine_has_gpu();
}

void inventory::add_adapter(ur_adapter_handle_t adapter) {
  const auto backend = backend_of(adapter);
  if (!backend) {
    absences_.push_back({absence::kind::backend, "[unknown]", "",
                         "an adapter is of no back end that Falx knows",
                         "leave it out of UR_ADAPTERS_FORCE_LOAD"});
    return;
  }
  const auto note = [&](std::string reason, std::string remedy) {
    absences_.push_back(
        {absence::kind::backend,
         concat('[', selection::name_of(static_cast<selection::backend>(*backend)), ']'), "",
         std::move(reason), std::move(remedy)});
  };
  // The loader leaves such a back end out, unless it was forced to load it.
  if (const auto excluded = rules_.excludes(static_cast<selection::backend>(*backend)))
    return note(excluded->reason, excluded->remedy);

  unsigned roots = 0;
  try {
    for (ur_platform_handle_t handle :
         list<ur_platform_handle_t>(std::bind_front(urPlatformGet, adapter))) {
      const auto platform = make_ref<platform_impl>(session_, adapter, handle, *backend);
      const auto found =
          list<ur_device_handle_t>(std::bind_front(urDeviceGet, handle, UR_DEVICE_TYPE_ALL));
      for (ur::device& device : std::vector<ur::device>(found.begin(), found.end()))
        add_tree(*platform, std::move(device), roots++, {});
    }
    if (roots == 0)
      note("its driver reports no device",
           "check that the device is attached and that you may use it");
  } catch (const sycl::exception& failure) {
    note(failure.what(), "repair or reinstall the driver");
  }
}

/// Sub-devices that the selector names are offered as root devices, so they get no parent.
void inventory::add_tree(platform_impl& platform, ur::device handle, unsigned root,
                         const std::vector<unsigned>& path) {
  std::string index = concat(root);
  for (const unsigned part : path) index += concat('.', part);
  const auto device = make_ref<device_impl>(platform, std::move(handle), index);
  const selection::device_facts facts = facts_of(*device);

  std::optional<selection::exclusion> excluded;
  if (device->target().isa == UR_FALX_ISA_NONE)
    excluded = {text_or_empty(device->target().reason), text_or_empty(device->target().remedy)};
  if (!excluded)
    excluded = rules_.excludes(selection::device_place{facts.backend, facts.type, root, path});
  if (!excluded) excluded = rules_.excludes(facts);
  if (excluded)
    absences_.push_back({absence::kind::device, device->label(), device->name(), excluded->reason,
                         excluded->remedy});
  else
    devices_.insert(
        std::ranges::upper_bound(devices_, score(*device), std::greater{},
                                 [this](const ref<device_impl>& each) { return score(*each); }),
        device);

  if (path.size() == rules_.selector().depth(facts.backend)) return;
  std::vector<unsigned> below = path;
  below.push_back(0);
  for (ur::device& part : next_level(*device)) {
    add_tree(platform, std::move(part), root, below);
    ++below.back();
  }
}

void inventory::note_loader_failures() {
  for (const ur_falx_failure_t& failure : list<ur_falx_failure_t>(urFalxLoaderGetFailures))
    absences_.push_back({absence::kind::backend, concat('[', failure.name, ']'), "",
                         text_or_empty(failure.reason), text_or_empty(failure.remedy)});
}

std::vector<ref<device_impl>> inventory::devices_of(const platform_impl& platform) {
  std::vector<ref<device_impl>> own = is_fallback(platform) ? devices() : native_devices_;
  std::erase_if(own,
                [&](const ref<device_impl>& device) { return &device->platform() != &platform; });
  return own;
}

int inventory::score(const device_impl& device) const {
  const sycl::backend backend = device.platform().backend();
  int score = 100;
  if (rules_.preferred_backend() == static_cast<selection::backend>(backend)) score += 1000;
  if (device.type() == sycl::info::device_type::gpu) score += 400;
  if (device.type() == sycl::info::device_type::cpu) score += 200;
  // A card with memory of its own outruns an integrated one.
  if (device.type() == sycl::info::device_type::gpu && !is_integrated(device)) score += 40;
  if (!is_fallback(device.platform())) score += 20;
  return score;
}

ref<context_impl> inventory::default_context(const platform_impl& platform) {
  const std::lock_guard lock(contexts_mutex_);
  for (const ref<context_impl>& context : default_contexts_)
    if (&context->platform() == &platform) return context;
  return default_contexts_.emplace_back(
      make_ref<context_impl>(devices_of(platform), nullptr, sycl::property_list{}));
}

ref<context_impl> default_context(device_impl& device) {
  return inventory::get().default_context(device.platform());
}

std::vector<sycl::device> devices_of_type(const std::vector<ref<device_impl>>& devices,
                                          sycl::info::device_type type) {
  using sycl::info::device_type;
  std::vector<sycl::device> chosen;
  for (const ref<device_impl>& device : devices)
    if (type == device_type::all || type == device->type() ||
        (type == device_type::automatic && chosen.empty()))
      chosen.emplace_back(from_impl, device);
  return chosen;
}

} // namespace falx::runtime
