#pragma once

#include "adapters/common/device.hpp"
#include "adapters/level_zero/driver.hpp"

#include <mutex>
#include <optional>

namespace falx::adapter::level_zero {

class platform final : public adapter::platform {
public:
  explicit platform(const found_driver& driver);

  ur_native_handle_t native() override { return native_of(id); }
  ref<adapter::context> make_context(std::span<adapter::device* const> members) override;
  ref<adapter::context> adopt_context(ur_native_handle_t native,
                                      std::span<adapter::device* const> members,
                                      bool given) override;

  ze_driver_handle_t id;
  std::uint32_t driver_version = 0;
  /// It allocates more than maxMemAllocSize at once, if asked to.
  bool lifts_size_limit = false;
};

class device final : public adapter::device {
public:
  device(platform& owner, ze_device_handle_t handle);

  ur_native_handle_t native() override { return native_of(id); }
  bool describe(ur_device_info_t query, const answer& out) override;
  ur_falx_target_t target() override;
  std::uint64_t time() override { return nanoseconds(ticks()); }
  const char* binary_target() const override { return UR_DEVICE_BINARY_TARGET_SPIRV64; }

  /// The device's counter, which wraps within hours, made 64 bits wide.
  std::uint64_t ticks();
  /// The same for a value that the device wrote after `earlier`.
  std::uint64_t widen(std::uint64_t stamp, std::uint64_t earlier) const;
  std::uint64_t nanoseconds(std::uint64_t count) const;

  /// Equal for two devices that run the same binaries.
  std::string model() const;
  std::uint64_t memory_bytes() const;

  ze_device_handle_t id;
  /// In this version timerResolution is in ticks a second.
  ze_device_properties_t general{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2, nullptr,
                                 ZE_DEVICE_TYPE_GPU};
  ze_device_compute_properties_t compute{ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  ze_device_module_properties_t code{ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
  /// The group of engines that runs kernels and copies, and its limit.
  std::uint32_t engine_group = 0;
  std::size_t longest_fill_pattern = 0;
  /// A group of engines that only copy.
  std::optional<std::uint32_t> copy_group;

private:
  std::span<const std::uint32_t> sub_group_sizes() const {
    return {compute.subGroupSizes, compute.numSubGroupSizes};
  }
  bool describe_memory(ur_device_info_t query, const answer& out) const;
  bool describe_hardware(ur_device_info_t query, const answer& out) const;

  std::mutex clock_mutex_;
  std::uint64_t newest_ticks_ = 0;
};

} // namespace falx::adapter::level_zero
