#include "adapters/common/backend.hpp"
#include "adapters/opencl/context.hpp"
#include "support/settings.hpp"

#include <algorithm>

namespace falx::adapter {
namespace opencl {
namespace {

/// The whole list from a function that takes a capacity, an array and a place for the total.
template <class Handle, class Function, class... Question>
std::vector<Handle> list_from(Function function, Question... question) {
  cl_uint count = 0;
  if (function(question..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> handles(count);
  if (function(question..., count, handles.data(), nullptr) != CL_SUCCESS) return {};
  return handles;
}

} // namespace

platform::platform(cl_platform_id handle, bool prefers_svm) : id(handle) {
  name = ask_text(clGetPlatformInfo, id, CL_PLATFORM_NAME);
  vendor = ask_text(clGetPlatformInfo, id, CL_PLATFORM_VENDOR);
  version = ask_text(clGetPlatformInfo, id, CL_PLATFORM_VERSION);
  bool has_usm = !prefers_svm;
  for (auto* const each : list_from<cl_device_id>(clGetDeviceIDs, id, CL_DEVICE_TYPE_ALL)) {
    const ref<device> found = make<device>(*this, each);
    has_usm = has_usm && found->has_extension("cl_intel_unified_shared_memory");
    devices.emplace_back(found);
  }
  memory = has_usm ? make_intel_usm(id) : make_svm();
}

ref<adapter::context> platform::make_context(std::span<adapter::device* const> members) {
  std::vector<cl_device_id> ids;
  for (const adapter::device* member : members) ids.push_back(id_of(*member));
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(id)};
  return make<context>(members,
                       owned<cl_context>(FALX_CL_MAKE(clCreateContext, properties.data(),
                                                      ids.size(), ids.data(), nullptr, nullptr)));
}

ref<adapter::context> platform::adopt_context(ur_native_handle_t native,
                                              std::span<adapter::device* const> members,
                                              bool given) {
  owned<cl_context> handle = take(native, given, clRetainContext);
  if (!members.empty()) return make<context>(members, std::move(handle));
  std::vector<adapter::device*> found;
  for (auto* const each :
       ask_list<cl_device_id>(clGetContextInfo, handle.get(), CL_CONTEXT_DEVICES))
    if (const auto member = adopt_device(to_native(each))) found.push_back(member.get());
  if (found.empty())
    throw failure(UR_RESULT_ERROR_INVALID_CONTEXT, "the context has no device of ", name);
  return make<context>(found, std::move(handle));
}

} // namespace opencl

const ur_backend_t backend_id = UR_BACKEND_OPENCL;

std::unique_ptr<backend> open_backend() {
  const bool prefers_svm = settings::choice("FALX_OPENCL_MEMORY", {"usm", "svm"}) == "svm";
  opencl::postpone_exit_of_drivers();
  auto opened = std::make_unique<backend>();
  for (auto* const id : opencl::list_from<cl_platform_id>(clGetPlatformIDs)) {
    ref<platform> found = make<opencl::platform>(id, prefers_svm);
    if (!found->devices.empty()) opened->platforms.push_back(std::move(found));
  }
  if (opened->platforms.empty())
    throw unavailable(
        "no OpenCL driver offers a device",
        "install the device's OpenCL driver, or name its .icd file in OCL_ICD_VENDORS");
  return opened;
}

} // namespace falx::adapter
