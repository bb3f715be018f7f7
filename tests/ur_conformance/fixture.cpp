#include "ur_conformance/fixture.hpp"

#include <array>
#include <random>

namespace {

const char* name_of(ur_result_t result) {
  const char* name = nullptr;
  urFalxResultGetName(result, &name);
  return name;
}

} // namespace

void PrintTo(ur_result_t result, std::ostream* out) { *out << name_of(result); }

namespace falx::ur_conformance {
namespace {

template <class Handle, class Function, class... Question>
std::vector<Handle> list_from(Function function, Question... question) {
  std::uint32_t count = 0;
  check(function(question..., 0, nullptr, &count));
  std::vector<Handle> handles(count);
  if (count != 0) check(function(question..., count, handles.data(), nullptr));
  return handles;
}

std::string name_of(ur_backend_t backend) {
  constexpr std::array names{"unknown", "level_zero", "opencl", "cuda", "hip", "native_cpu"};
  return names.at(backend);
}

/// Only lifetimes are validated by the loader, so that the refusals tested are the adapters' own.
/// Its last tear-down reports leaks, which fail the suite.
class loader_session : public testing::Environment {
public:
  loader_session() {
    owned<ur_loader_config_handle_t, urLoaderConfigRelease> config;
    check(urLoaderConfigCreate(config.out()));
    check(urLoaderConfigEnableLayer(config, "UR_LAYER_LIFETIME_VALIDATION"));
    check(urLoaderInit(0, config));
    adapters_ = list_from<ur_adapter_handle_t>(urAdapterGet);
    for (auto* const adapter : adapters_)
      for (auto* const platform : list_from<ur_platform_handle_t>(urPlatformGet, adapter))
        add_devices(adapter, platform);
  }

  void TearDown() override {
    for (const subject& each : found) urDeviceRelease(each.device);
    for (auto* const adapter : adapters_) urAdapterRelease(adapter);
    testing::internal::CaptureStderr();
    urLoaderTearDown();
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }

  std::vector<subject> found;

private:
  void add_devices(ur_adapter_handle_t adapter, ur_platform_handle_t platform) {
    const auto backend = ask<ur_backend_t>(urAdapterGetInfo, adapter, UR_ADAPTER_INFO_BACKEND);
    for (auto* const device :
         list_from<ur_device_handle_t>(urDeviceGetSelected, platform, UR_DEVICE_TYPE_ALL))
      found.push_back({adapter, platform, device, name_of(backend) + std::to_string(found.size())});
  }

  std::vector<ur_adapter_handle_t> adapters_;
};

} // namespace

const std::vector<subject>& subjects() {
  static const auto* const session =
      static_cast<loader_session*>(testing::AddGlobalTestEnvironment(new loader_session));
  return session->found;
}

void check(ur_result_t result) {
  if (result != UR_RESULT_SUCCESS) throw std::runtime_error(::name_of(result));
}

bytes noise(std::size_t size, unsigned seed) {
  std::minstd_rand random(seed);
  bytes values(size);
  for (std::uint8_t& value : values) value = random() >> 8;
  return values;
}

on_adapter::on_adapter() {
  check(urContextCreate(1, &device, nullptr, context.out()));
  check(urQueueCreate(context, device, nullptr, queue.out()));
}

on_adapter::~on_adapter() {
  EXPECT_EQ(urQueueFinish(queue), UR_RESULT_SUCCESS);
  for (void* memory : allocations_) EXPECT_EQ(urUSMFree(context, memory), UR_RESULT_SUCCESS);
}

owned_queue on_adapter::make_queue(ur_queue_flags_t flags) const {
  const ur_queue_properties_t properties{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, flags};
  owned_queue made;
  check(urQueueCreate(context, device, &properties, made.out()));
  return made;
}

owned_buffer on_adapter::make_buffer(bytes contents) const {
  const ur_buffer_properties_t source{UR_STRUCTURE_TYPE_BUFFER_PROPERTIES, nullptr,
                                      contents.data()};
  owned_buffer made;
  check(urMemBufferCreate(context, UR_MEM_FLAG_READ_WRITE | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER,
                          contents.size(), &source, made.out()));
  return made;
}

std::uint8_t* on_adapter::allocate(ur_usm_type_t type, std::size_t size, std::uint32_t alignment) {
  const auto has = [&](ur_device_info_t query) {
    return ask<std::uint32_t>(urDeviceGetInfo, device, query) != 0;
  };
  const ur_usm_desc_t description{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignment};
  void* memory = nullptr;
  if (type == UR_USM_TYPE_HOST && has(UR_DEVICE_INFO_USM_HOST_SUPPORT))
    check(urUSMHostAlloc(context, &description, nullptr, size, &memory));
  if (type == UR_USM_TYPE_DEVICE && has(UR_DEVICE_INFO_USM_DEVICE_SUPPORT))
    check(urUSMDeviceAlloc(context, device, &description, nullptr, size, &memory));
  if (type == UR_USM_TYPE_SHARED && has(UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT))
    check(urUSMSharedAlloc(context, device, &description, nullptr, size, &memory));
  if (memory) allocations_.push_back(memory);
  return static_cast<std::uint8_t*>(memory);
}

void on_adapter::write(void* to, const bytes& contents) const {
  check(urEnqueueUSMMemcpy(queue, true, to, contents.data(), contents.size(), 0, nullptr, nullptr));
}

bytes on_adapter::read(const void* from, std::size_t size) const {
  bytes contents(size);
  check(urEnqueueUSMMemcpy(queue, true, contents.data(), from, size, 0, nullptr, nullptr));
  return contents;
}

bytes on_adapter::read(ur_mem_handle_t buffer) const {
  bytes contents(ask<std::size_t>(urMemGetInfo, buffer, UR_MEM_INFO_SIZE));
  check(urEnqueueMemBufferRead(queue, buffer, true, 0, contents.size(), contents.data(), 0, nullptr,
                               nullptr));
  return contents;
}

} // namespace falx::ur_conformance
