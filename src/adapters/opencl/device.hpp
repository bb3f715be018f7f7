#pragma once

#include "adapters/common/device.hpp"
#include "adapters/opencl/memory.hpp"

namespace falx::adapter::opencl {

class platform final : public adapter::platform {
public:
  platform(cl_platform_id handle, bool prefers_svm);

  ur_native_handle_t native() override { return to_native(id); }
  ref<adapter::context> make_context(std::span<adapter::device* const> members) override;
  ref<adapter::context> adopt_context(ur_native_handle_t native,
                                      std::span<adapter::device* const> members,
                                      bool given) override;

  const cl_platform_id id;
  std::unique_ptr<memory_model> memory;
};

class device final : public adapter::device {
public:
  device(platform& owner, cl_device_id handle);

  ur_native_handle_t native() override { return to_native(id); }
  bool describe(ur_device_info_t query, const answer& out) override;
  ur_falx_target_t target() override;
  std::uint64_t time() override;
  const char* binary_target() const override { return UR_DEVICE_BINARY_TARGET_SPIRV64; }

  template <class Answer> Answer get(cl_device_info query) const {
    return ask<Answer>(clGetDeviceInfo, id, query);
  }
  std::string text(cl_device_info query) const { return ask_text(clGetDeviceInfo, id, query); }
  bool has_extension(std::string_view name) const;
  bool has_memory(ur_device_info_t usm_class) const { return memory().access(id, usm_class) != 0; }
  const memory_model& memory() const { return *static_cast<platform&>(home).memory; }
  /// Just 1, unless the driver lets a kernel fix the size and exchange values.
  std::vector<std::uint32_t> sub_group_sizes() const;
  bool is_intel_gpu() const {
    return type == UR_DEVICE_TYPE_GPU && has_extension("cl_intel_device_attribute_query");
  }
  /// Equal for two devices that run the same binaries.
  std::string model() const;
  /// As 210 for OpenCL 2.1.
  unsigned version() const;

  const cl_device_id id;

private:
  /// What keeps the device from running Falx's kernels, or null.
  const char* shortcoming() const;
  bool describe_hardware(ur_device_info_t query, const answer& out) const;

  const std::string extensions_ = ' ' + text(CL_DEVICE_EXTENSIONS) + ' ';
};

inline cl_device_id id_of(const adapter::device& subject) {
  return static_cast<const device&>(subject).id;
}

} // namespace falx::adapter::opencl
