#include "cuda/on_fake_gpu.hpp"

#include <utility>

namespace falx::test {
namespace {

ur_adapter_handle_t current_adapter = nullptr;

std::string reason() {
  const char* message = "";
  std::int32_t code = 0;
  if (current_adapter) urAdapterGetLastError(current_adapter, &message, &code);
  return message;
}

} // namespace

void ok(ur_result_t result) {
  if (result == UR_RESULT_SUCCESS) return;
  const char* name = "";
  urFalxResultGetName(result, &name);
  throw std::runtime_error(name + (": " + reason()));
}

void on_fake_gpu::SetUp() {
  fake_cuda::reset();
  ur_platform_handle_t platform = nullptr;
  ok(urLoaderInit(0, nullptr));
  ok(urAdapterGet(1, &adapter, nullptr));
  current_adapter = adapter;
  ok(urPlatformGet(adapter, 1, &platform, nullptr));
  ok(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 2, devices, nullptr));
  ok(urContextCreate(2, devices, nullptr, &context));
}

void on_fake_gpu::TearDown() {
  for (ur_event_handle_t event : events_)
    if (event) ok(urEventRelease(event));
  release_code();
  for (ur_queue_handle_t queue : queues_) ok(urQueueRelease(queue));
  ok(urContextRelease(context));
  current_adapter = nullptr;
  ok(urAdapterRelease(adapter));
  ok(urLoaderTearDown());
  EXPECT_EQ(fake_cuda::live_objects(), 0);
  EXPECT_EQ(fake_cuda::count("unloads of code in use"), 0);
}

std::string on_fake_gpu::last_error() const { return reason(); }

ur_queue_handle_t on_fake_gpu::make_queue(ur_queue_flags_t flags) {
  const ur_queue_properties_t properties{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, flags};
  ur_queue_handle_t queue = nullptr;
  ok(urQueueCreate(context, devices[0], &properties, &queue));
  return queues_.emplace_back(queue);
}

ur_program_handle_t on_fake_gpu::make_program(std::string_view binary) {
  std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(binary.data());
  ur_program_handle_t program = nullptr;
  ok(urProgramCreateWithBinary(context, 1, devices, &size, &bytes, nullptr, &program));
  return programs_.emplace_back(program);
}

ur_kernel_handle_t on_fake_gpu::kernel(const char* name) {
  if (!kernels_.contains(name)) {
    ur_program_handle_t program = make_program(".entry " + std::string(name) + "()");
    ok(urProgramBuild(context, program, nullptr));
    ok(urKernelCreate(program, name, &kernels_[name]));
  }
  return kernels_[name];
}

void on_fake_gpu::release_code() {
  for (const auto& [name, made] : std::exchange(kernels_, {})) ok(urKernelRelease(made));
  for (ur_program_handle_t program : std::exchange(programs_, {})) ok(urProgramRelease(program));
}

ur_event_handle_t* on_fake_gpu::new_event() { return &events_.emplace_back(); }

int* on_fake_gpu::make_ints(std::size_t count) {
  void* memory = nullptr;
  ok(urUSMDeviceAlloc(context, devices[0], nullptr, nullptr, count * sizeof(int), &memory));
  return static_cast<int*>(memory);
}

std::vector<int> on_fake_gpu::read(ur_queue_handle_t queue, const int* from, std::size_t count) {
  std::vector<int> values(count);
  ok(urEnqueueUSMMemcpy(queue, true, values.data(), from, count * sizeof(int), 0, nullptr,
                        nullptr));
  return values;
}

abi::launch_block on_fake_gpu::one_group(std::uint32_t items) {
  return {.global_size = {items, 1, 1},
          .group_count = {1, 1, 1},
          .local_size = {items, 1, 1},
          .grid = {1, 1, 1}};
}

void on_fake_gpu::add(ur_queue_handle_t queue, int* to, int amount, const events& waits,
                      ur_event_handle_t* done) {
  const abi::launch_block block = one_group(4);
  const add_closure closure{to, amount};
  ok(urFalxEnqueueKernel(queue, kernel("add"), &block, &closure, sizeof closure, waits.size(),
                         waits.empty() ? nullptr : waits.data(), done));
}

} // namespace falx::test
