#pragma once

#include "adapters/common/answer.hpp"
#include "adapters/common/failure.hpp"
#include "adapters/common/object.hpp"

#include <ur_falx.h>

#include <vector>

namespace falx::adapter {

class context;
class platform;
class texture_units;

/// The host's monotonic clock, in nanoseconds.
std::uint64_t host_time();

class device : public object<ur_device_handle_t_> {
public:
  /// A root device lives as long as its platform, whatever is retained or released.
  device(platform& owner, ur_device_type_t kind, device* parent_device = nullptr)
      : home(owner), type(kind), parent(parent_device) {}

  /// Returns false to leave a query to describe_by_default().
  virtual bool describe(ur_device_info_t query, const answer& out) = 0;
  virtual ur_falx_target_t target() = 0;
  /// Now, in nanoseconds on the clock of this device's events.
  virtual std::uint64_t time() { return host_time(); }
  /// The pDeviceTargetSpec of the binaries that it loads.
  virtual const char* binary_target() const = 0;
  virtual std::vector<ref<device>> partition(std::span<const ur_device_partition_property_t>);

  /// Null if it has none that the adapter drives.
  virtual const texture_units* textures() { return nullptr; }

  virtual void set_peer_access(device& peer, bool enabled);
  virtual bool peer_supports(device& peer, ur_exp_peer_info_t what);

  platform& home;
  const ur_device_type_t type;
  const ref<device> parent;
};

/// The answers of a little-endian 64-bit device with IEEE float and double, without images, pipes
/// or partitions. Returns false for a query that only the device can answer.
bool describe_by_default(device& subject, ur_device_info_t query, const answer& out);

class platform : public object<ur_platform_handle_t_> {
public:
  virtual ref<context> make_context(std::span<device* const> members) = 0;
  /// The default returns the context whose native() is its UR handle.
  virtual ref<context> adopt_context(ur_native_handle_t native, std::span<device* const> members,
                                     bool owned);
  /// The default looks for the root device with that native(). Null if it is not this platform's.
  virtual ref<device> adopt_device(ur_native_handle_t native);

  std::string name;
  std::string vendor;
  std::string version;
  std::vector<ref<device>> devices;
};

} // namespace falx::adapter
