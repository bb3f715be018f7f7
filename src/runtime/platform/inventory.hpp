// The devices that the process can see, found once, and the reasons for those that it cannot.
#pragma once

#include "runtime/platform/context_impl.hpp"
#include "selection/rules.hpp"

#include <sycl/ext/falx/device_report.hpp>

namespace falx::runtime {

class inventory {
public:
  /// Finds the devices at the first call. A malformed setting throws errc::invalid, at every call.
  static inventory& get();
  /// Lets go of everything. Objects that users still hold stay valid.
  static void close();

  /// The best first.
  const std::vector<ref<device_impl>>& devices();
  /// The same without those of fallback back ends, which are slow to start.
  const std::vector<ref<device_impl>>& native_devices() const { return native_devices_; }
  /// Whether a native device scores more than any that those could add.
  bool outranks_fallbacks(const device_impl& device, bool among_cpus) const;
  std::vector<ref<device_impl>> devices_of(const platform_impl& platform);
  const std::vector<sycl::ext::falx::absence>& absences();
  const selection::rules& rules() const { return rules_; }

  /// The default selector's score, which is positive.
  int score(const device_impl& device) const;
  ref<context_impl> default_context(const platform_impl& platform);

private:
  inventory();

  void complete();
  void share_among_ranks();
  void add_adapter(ur_adapter_handle_t adapter);
  void add_tree(platform_impl& platform, ur::device handle, unsigned root,
                const std::vector<unsigned>& path);
  void note_loader_failures();

  selection::rules rules_;
  ur::session session_;
  std::size_t native_adapter_count_ = 0;
  std::vector<ref<device_impl>> native_devices_;
  /// The next two grow until this is set.
  std::once_flag completed_;
  std::vector<ref<device_impl>> devices_;
  std::vector<sycl::ext::falx::absence> absences_;
  std::mutex contexts_mutex_;
  std::vector<ref<context_impl>> default_contexts_;
};

/// The public handles of those devices that are of the type.
std::vector<sycl::device> devices_of_type(const std::vector<ref<device_impl>>& devices,
                                          sycl::info::device_type type);

} // namespace falx::runtime
