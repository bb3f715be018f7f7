#include "ur/with_mocks.hpp"

#include <algorithm>
#include <array>

namespace falx::test {
namespace {

template <class Action> std::string printed_by(Action action) {
  testing::internal::CaptureStderr();
  action();
  return testing::internal::GetCapturedStderr();
}

class layers : public with_mocks {
protected:
  void start(const char* names, ur_loader_config_handle_t config = nullptr) {
    set("UR_ENABLE_LAYERS", names);
    printed_by([&] {
      ASSERT_EQ(urLoaderInit(0, config), success);
      ur_adapter_handle_t adapter = nullptr;
      ASSERT_EQ(urAdapterGet(1, &adapter, nullptr), success);
      auto* const platform = platform_of(adapter);
      urAdapterRelease(adapter);
      device = list_from<ur_device_handle_t>(urDeviceGet, platform, UR_DEVICE_TYPE_ALL).at(0);
      ASSERT_EQ(urContextCreate(1, &device, nullptr, &context), success);
      ASSERT_EQ(urQueueCreate(context, device, nullptr, &queue), success);
      ASSERT_EQ(urUSMHostAlloc(context, nullptr, nullptr, mock_allocation_bytes, &memory), success);
    });
  }

  void release_everything() const {
    EXPECT_EQ(urUSMFree(context, memory), success);
    EXPECT_EQ(urQueueRelease(queue), success);
    EXPECT_EQ(urContextRelease(context), success);
  }

  /// What the last tear-down prints.
  static std::string stop() { return printed_by(urLoaderTearDown); }
  void TearDown() override { stop(); }

  ur_result_t copy_to(void* to, std::size_t size) {
    return urEnqueueUSMMemcpy(queue, true, to, source.data(), size, 0, nullptr, nullptr);
  }

  mock_controls& mock = add_mock("native_cpu");
  ur_device_handle_t device = nullptr;
  ur_context_handle_t context = nullptr;
  ur_queue_handle_t queue = nullptr;
  void* memory = nullptr;
  std::array<char, 2 * mock_allocation_bytes> source{};
};

TEST_F(layers, are_off_unless_asked_for) {
  start("");
  EXPECT_EQ(printed_by([&] { EXPECT_EQ(copy_to(nullptr, 0), success); }), "");
  EXPECT_EQ(mock.copies, 1);
  EXPECT_EQ(stop(), "");
}

TEST_F(layers, validation_refuses_a_call_before_the_adapter_sees_it) {
  start(" ur_layer_Parameter_Validation ;");
  const std::string printed = printed_by([&] {
    EXPECT_EQ(copy_to(nullptr, 1), UR_RESULT_ERROR_INVALID_NULL_POINTER);
    EXPECT_EQ(copy_to(memory, 0), UR_RESULT_ERROR_INVALID_SIZE);
    EXPECT_EQ(urEnqueueUSMMemcpy(queue, true, memory, memory, 1, 1, nullptr, nullptr),
              UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST);
    EXPECT_EQ(urQueueCreate(context, nullptr, nullptr, &queue),
              UR_RESULT_ERROR_INVALID_NULL_HANDLE);
    const ur_queue_properties_t odd{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, 1U << 30};
    EXPECT_EQ(urQueueCreate(context, device, &odd, &queue), UR_RESULT_ERROR_INVALID_ENUMERATION);
    std::size_t size = 0;
    EXPECT_EQ(urDeviceGetInfo(device, UR_DEVICE_INFO_FORCE_UINT32, 0, nullptr, &size),
              UR_RESULT_ERROR_INVALID_ENUMERATION);
    EXPECT_EQ(urFalxEnqueueKernel(queue, nullptr, memory, nullptr, 0, 0, nullptr, nullptr),
              UR_RESULT_ERROR_INVALID_NULL_HANDLE);
  });
  EXPECT_PRED2(contains, printed, "urEnqueueUSMMemcpy: UR_RESULT_ERROR_INVALID_SIZE: size == 0");
  EXPECT_EQ(mock.copies + mock.launches, 0);
  EXPECT_EQ(copy_to(memory, 1), success);
}

TEST_F(layers, bounds_checking_counts_from_the_address_given) {
  start("bounds_checking");
  printed_by([&] {
    EXPECT_EQ(copy_to(memory, mock_allocation_bytes), success);
    EXPECT_EQ(copy_to(static_cast<char*>(memory) + 1, mock_allocation_bytes),
              UR_RESULT_ERROR_INVALID_SIZE);
    EXPECT_EQ(copy_to(static_cast<char*>(memory) + 1, SIZE_MAX), UR_RESULT_ERROR_INVALID_SIZE);
  });
  EXPECT_EQ(mock.copies, 1);
}

TEST_F(layers, a_clean_program_shows_no_leak) {
  start("full_validation");
  EXPECT_EQ(urContextRetain(context), success);
  EXPECT_EQ(urContextRelease(context), success);
  release_everything();
  EXPECT_EQ(stop(), "");
}

TEST_F(layers, leaks_are_reported_by_the_last_tear_down_only) {
  start("leak_checking");
  urLoaderInit(0, nullptr);
  urQueueRelease(queue);
  mock.release_result = UR_RESULT_ERROR_INVALID_OPERATION;
  urContextRelease(context);
  EXPECT_EQ(stop(), "");
  const std::string report = stop();
  EXPECT_PRED2(contains, report, "leaked 1 ur_context_handle_t from urContextCreate");
  EXPECT_PRED2(contains, report, "leaked 1 USM allocation from urUSMHostAlloc");
  EXPECT_EQ(std::ranges::count(report, '\n'), 2);
}

TEST_F(layers, lifetime_validation_refuses_dead_and_mistyped_handles) {
  start("lifetime_validation");
  urQueueRelease(queue);
  const std::string printed = printed_by([&] {
    EXPECT_EQ(copy_to(memory, 1), UR_RESULT_ERROR_INVALID_QUEUE);
    EXPECT_EQ(urQueueRelease(queue), UR_RESULT_ERROR_INVALID_QUEUE);
    EXPECT_EQ(urQueueFlush(reinterpret_cast<ur_queue_handle_t>(context)),
              UR_RESULT_ERROR_INVALID_QUEUE);
  });
  EXPECT_PRED2(contains, printed, "has been released");
  EXPECT_PRED2(contains, printed, "is no ur_queue_handle_t: urContextCreate made it");
  EXPECT_EQ(mock.copies, 0);
}

TEST_F(layers, tracing_prints_each_call_once_with_arguments_result_and_time) {
  start("tracing,full_validation");
  const std::string copy = printed_by([&] { copy_to(memory, 12); });
  EXPECT_EQ(std::ranges::count(copy, '\n'), 1) << copy;
  for (const char* part : {"urEnqueueUSMMemcpy(hQueue=0x", "blocking=true", "size=12",
                           "phEvent=NULL) -> UR_RESULT_SUCCESS in ", " ns\n"})
    EXPECT_PRED2(contains, copy, part);

  ur_device_type_t type{};
  EXPECT_PRED2(contains, printed_by([&] {
                 urDeviceGetInfo(device, UR_DEVICE_INFO_TYPE, sizeof type, &type, nullptr);
               }),
               "propName=UR_DEVICE_INFO_TYPE, propSize=4, pPropValue=>UR_DEVICE_TYPE_CPU");
}

TEST_F(layers, a_configuration_switches_them_on_and_locates_calls) {
  ur_loader_config_handle_t config = nullptr;
  ASSERT_EQ(urLoaderConfigCreate(&config), success);
  std::array<char, 256> names{};
  urLoaderConfigGetInfo(config, UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS, names.size(), names.data(),
                        nullptr);
  EXPECT_PRED2(contains, names.data(), ";UR_LAYER_TRACING");
  EXPECT_EQ(urLoaderConfigEnableLayer(config, "UR_LAYER_MAGIC"), UR_RESULT_ERROR_LAYER_NOT_PRESENT);
  EXPECT_EQ(urLoaderConfigEnableLayer(config, "UR_LAYER_TRACING"), success);
  urLoaderConfigSetCodeLocationCallback(
      config, [](void*) { return ur_code_location_t{"main", "odd\n\"name\".cpp", 7, 1}; }, nullptr);
  start("", config);
  EXPECT_PRED2(contains, printed_by([&] { urLoaderConfigRelease(config); }),
               " at \"odd\\x0a\\\"name\\\".cpp\":7\n");
}

} // namespace
} // namespace falx::test
