#pragma once

#include "jit/model/device_model.hpp"
#include "runtime/errors.hpp"
#include "runtime/platform/platform_impl.hpp"
#include "selection/names.hpp"

#include <sycl/device.hpp>

#include <array>
#include <mutex>
#include <optional>
#include <span>

namespace falx::runtime {

/// What launches and allocations are checked against. Axis 0 varies fastest.
struct device_limits {
  std::uint32_t compute_units;
  std::size_t max_work_group_size;
  std::array<std::size_t, 3> max_local_size;
  std::array<std::size_t, 3> max_group_count;
  std::uint64_t local_memory_bytes;
  std::vector<std::uint32_t> sub_group_sizes;
  std::uint64_t aspects; ///< A bit for each sycl::aspect, except those of hardware queries.
};

class device_impl : public shared_object {
public:
  /// `index` is the device's number in its back end: "0", or "0.1" for a sub-device.
  device_impl(platform_impl& platform, ur::device handle, std::string index,
              device_impl* parent = nullptr);

  ur_device_handle_t handle() const { return handle_.get(); }
  platform_impl& platform() const { return *platform_; }
  device_impl* parent() const { return parent_.get(); }
  sycl::info::device_type type() const { return type_; }
  const std::string& index() const { return index_; }
  const std::string& name() const { return name_; }

  /// "[cuda:gpu:0]"
  std::string label() const;
  /// The label and the device's name, for messages.
  std::string description() const;

  /// What the JIT must produce for the device, and how the adapter runs it.
  const ur_falx_target_t& target() const { return target_; }
  /// None if the JIT cannot compile for the device.
  std::optional<jit::instruction_set> isa() const;
  const jit::device_model& model() const { return model_; }
  /// Read from the adapter at the first call.
  const device_limits& limits() const;
  bool has(sycl::aspect which) const;
  /// Of the aspects whose bits are set in `wanted`, those that the device has.
  std::uint64_t aspects_among(std::uint64_t wanted) const;

  /// Throws errc::invalid if the device cannot be split in that way.
  std::vector<ur::device> partition(std::span<const ur_device_partition_property_t> how) const;

  template <class T> T info(ur_device_info_t what) const {
    return ur::read_info<T>([&](std::size_t size, void* value, std::size_t* size_out) {
      FALX_UR(*this, urDeviceGetInfo, handle(), what, size, value, size_out);
    });
  }

  bool answers(ur_device_info_t what) const;

  /// The answer to a query that an adapter need not know, or T{}.
  template <class T> T optional_info(ur_device_info_t what) const {
    return answers(what) ? info<T>(what) : T{};
  }

private:
  ref<platform_impl> platform_;
  ref<device_impl> parent_;
  ur::device handle_;
  std::string index_;
  std::string name_;
  sycl::info::device_type type_ = sycl::info::device_type::custom;
  ur_falx_target_t target_{};
  jit::device_model model_;
  mutable std::once_flag limits_read_;
  mutable device_limits limits_{};
};

const char* name_of(sycl::aspect which);
selection::device_type selection_type(sycl::info::device_type type);

} // namespace falx::runtime
