// Queries, references, native handles and refusals.

#include "ur_conformance/fixture.hpp"

#include <ur_queries.hpp>

#include <array>
#include <functional>

namespace falx::ur_conformance {
namespace {

struct query {
  const char* name;
  std::uint32_t value;
  std::size_t element_size;
  std::size_t count; ///< 0 for any.
  bool is_required;
};

// NOLINTBEGIN(bugprone-sizeof-expression): an answer may be a handle
#define FALX_QUERY(name, element, count, is_required)                                              \
  {#name, name, sizeof(element), count, is_required},
// NOLINTEND(bugprone-sizeof-expression)

using asker = std::function<ur_result_t(std::uint32_t, std::size_t, void*, std::size_t*)>;

void expect_answer(const asker& call, const query& asked) {
  SCOPED_TRACE(asked.name);
  std::size_t size = SIZE_MAX;
  const ur_result_t result = call(asked.value, 0, nullptr, &size);
  if (result == UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION && !asked.is_required) return;
  ASSERT_EQ(result, UR_RESULT_SUCCESS);
  ASSERT_EQ(size,
            asked.element_size * (asked.count != 0 ? asked.count : size / asked.element_size));
  if (size == 0) return;

  constexpr std::uint8_t untouched = 0xa5;
  bytes room(size + 1, untouched);
  EXPECT_EQ(call(asked.value, size, room.data(), nullptr), UR_RESULT_SUCCESS);
  EXPECT_EQ(room.back(), untouched);
  if (size > 1)
    EXPECT_EQ(call(asked.value, size - 1, room.data(), nullptr), UR_RESULT_ERROR_INVALID_SIZE);
}

template <class Handle, class Query>
void expect_answers(ur_result_t (*function)(Handle, Query, std::size_t, void*, std::size_t*),
                    std::type_identity_t<Handle> handle, std::initializer_list<query> queries) {
  const asker call = [&](std::uint32_t value, auto... room) {
    return function(handle, static_cast<Query>(value), room...);
  };
  for (const query& asked : queries) expect_answer(call, asked);
  std::size_t size = 0;
  const ur_result_t unknown = call(0x7fff'fff0, 0, nullptr, &size);
  EXPECT_TRUE(unknown == UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION ||
              unknown == UR_RESULT_ERROR_INVALID_ENUMERATION)
      << unknown;
}

FALX_ADAPTER_SUITE(objects);

TEST_P(objects, answer_every_query_with_its_type) {
  const owned_buffer buffer = make_buffer(noise(8));
  owned_event event;
  check(urEnqueueEventsWait(queue, 0, nullptr, event.out()));
  expect_answers(urAdapterGetInfo, adapter, {FALX_UR_ADAPTER_INFO(FALX_QUERY)});
  expect_answers(urPlatformGetInfo, platform, {FALX_UR_PLATFORM_INFO(FALX_QUERY)});
  expect_answers(urDeviceGetInfo, device, {FALX_UR_DEVICE_INFO(FALX_QUERY)});
  expect_answers(urContextGetInfo, context, {FALX_UR_CONTEXT_INFO(FALX_QUERY)});
  expect_answers(urMemGetInfo, buffer, {FALX_UR_MEM_INFO(FALX_QUERY)});
  expect_answers(urEventGetInfo, event, {FALX_UR_EVENT_INFO(FALX_QUERY)});
}

TEST_P(objects, know_where_they_belong) {
  EXPECT_EQ(ask<ur_adapter_handle_t>(urPlatformGetInfo, platform, UR_PLATFORM_INFO_ADAPTER),
            adapter);
  EXPECT_EQ(ask<ur_platform_handle_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_PLATFORM), platform);
  EXPECT_EQ(ask<ur_device_handle_t>(urContextGetInfo, context, UR_CONTEXT_INFO_DEVICES), device);
  EXPECT_EQ(ask<ur_device_handle_t>(urQueueGetInfo, queue, UR_QUEUE_INFO_DEVICE), device);
  EXPECT_EQ(ask<ur_context_handle_t>(urQueueGetInfo, queue, UR_QUEUE_INFO_CONTEXT), context);
}

TEST_P(objects, count_their_references) {
  const auto count = [&] {
    return ask<std::uint32_t>(urQueueGetInfo, queue, UR_QUEUE_INFO_REFERENCE_COUNT);
  };
  const std::uint32_t before = count();
  check(urQueueRetain(queue));
  EXPECT_EQ(count(), before + 1);
  check(urQueueRelease(queue));
  EXPECT_EQ(count(), before);
}

TEST_P(objects, keep_alive_what_they_were_made_from) {
  owned_context own_context;
  owned_queue own_queue;
  owned_event event;
  check(urContextCreate(1, &device, nullptr, own_context.out()));
  check(urQueueCreate(own_context, device, nullptr, own_queue.out()));
  own_context.reset();
  check(urEnqueueEventsWait(own_queue, 0, nullptr, event.out()));
  own_queue.reset();
  EXPECT_EQ(urEventWait(1, event.list()), UR_RESULT_SUCCESS);
}

TEST_P(objects, come_back_from_their_native_handles) {
  ur_native_handle_t native = 0;
  owned<ur_device_handle_t, urDeviceRelease> same_device;
  check(urDeviceGetNativeHandle(device, &native));
  check(urDeviceCreateWithNativeHandle(native, adapter, nullptr, same_device.out()));
  EXPECT_EQ(same_device, device);

  owned_context same_context;
  check(urContextGetNativeHandle(context, &native));
  check(urContextCreateWithNativeHandle(native, adapter, 1, &device, nullptr, same_context.out()));
  EXPECT_EQ(ask<ur_device_handle_t>(urContextGetInfo, same_context, UR_CONTEXT_INFO_DEVICES),
            device);

  const owned_buffer buffer = make_buffer(noise(64));
  owned_buffer same_buffer;
  check(urMemGetNativeHandle(buffer, device, &native));
  check(urMemBufferCreateWithNativeHandle(native, context, nullptr, same_buffer.out()));
  owned_queue same_queue;
  check(urQueueGetNativeHandle(queue, nullptr, &native));
  check(urQueueCreateWithNativeHandle(native, context, device, nullptr, same_queue.out()));

  const bytes contents = noise(64, 2);
  owned_event event;
  check(urEnqueueMemBufferWrite(same_queue, same_buffer, false, 0, 64, contents.data(), 0, nullptr,
                                event.out()));
  owned_event same_event;
  check(urEventGetNativeHandle(event, &native));
  check(urEventCreateWithNativeHandle(native, context, nullptr, same_event.out()));
  check(urEventWait(1, same_event.list()));
  EXPECT_EQ(read(buffer), contents);
}

TEST_P(objects, a_context_runs_its_deleter_last) {
  bool has_run = false;
  owned_context own_context;
  check(urContextCreate(1, &device, nullptr, own_context.out()));
  check(urContextSetExtendedDeleter(
      own_context, [](void* flag) { *static_cast<bool*>(flag) = true; }, &has_run));
  EXPECT_FALSE(has_run);
  own_context.reset();
  EXPECT_TRUE(has_run);
}

TEST_P(objects, a_device_names_its_code_or_why_it_has_none) {
  ur_falx_target_t target{};
  check(urFalxDeviceGetTarget(device, &target));
  EXPECT_EQ(target.isa == UR_FALX_ISA_NONE, target.reason != nullptr && *target.reason != '\0');
}

TEST_P(objects, a_damaged_program_is_refused) {
  bytes garbage = noise(256);
  garbage.back() = 0;
  const std::uint8_t* data = garbage.data();
  std::size_t size = garbage.size();
  owned<ur_program_handle_t, urProgramRelease> program;
  ur_result_t result =
      urProgramCreateWithBinary(context, 1, &device, &size, &data, nullptr, program.out());
  if (result == UR_RESULT_SUCCESS) result = urProgramBuild(context, program, nullptr);
  EXPECT_NE(result, UR_RESULT_SUCCESS);
  const char* message = nullptr;
  std::int32_t code = 0;
  urAdapterGetLastError(adapter, &message, &code);
  EXPECT_STRNE(message, "");
}

TEST_P(objects, a_feature_that_the_device_lacks_is_unsupported) {
  if (ask<ur_bool_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_IMAGE_SUPPORT))
    GTEST_SKIP() << "the device has images";
  const ur_sampler_desc_t description{UR_STRUCTURE_TYPE_SAMPLER_DESC};
  ur_sampler_handle_t sampler = nullptr;
  EXPECT_EQ(urSamplerCreate(context, &description, &sampler), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

} // namespace
} // namespace falx::ur_conformance
