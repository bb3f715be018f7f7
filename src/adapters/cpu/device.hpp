#pragma once

#include "adapters/common/device.hpp"
#include "adapters/cpu/machine/topology.hpp"

namespace falx::cpu {

class platform final : public adapter::platform {
public:
  explicit platform(topology found);

  adapter::ref<adapter::context> make_context(std::span<adapter::device* const> members) override;
  adapter::ref<adapter::device> adopt_device(ur_native_handle_t native) override;

  const topology machine;
};

/// Some of the machine's compute units: all of them, unless it is a sub-device.
class device final : public adapter::device {
public:
  static constexpr std::size_t max_group_size = 8192;
  static constexpr std::size_t local_bytes = 256 << 10;

  using properties = std::vector<ur_device_partition_property_t>;

  device(platform& owner, std::vector<compute_unit> own_units, device* parent_device = nullptr,
         properties made_by = {})
      : adapter::device(owner, UR_DEVICE_TYPE_CPU, parent_device), units(std::move(own_units)),
        made_by_(std::move(made_by)) {}

  bool describe(ur_device_info_t query, const adapter::answer& out) override;
  ur_falx_target_t target() override;
  const char* binary_target() const override { return UR_DEVICE_BINARY_TARGET_NATIVE_CPU; }
  std::vector<adapter::ref<adapter::device>>
  partition(std::span<const ur_device_partition_property_t> how) override;

  const std::vector<compute_unit> units;

private:
  bool describe_partitions(ur_device_info_t query, const adapter::answer& out) const;

  const properties made_by_;
};

} // namespace falx::cpu
