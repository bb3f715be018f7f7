// Runs a test once on each device of each adapter, with a context and a queue.
#pragma once

#include <gtest/gtest.h>
#include <ur_falx.h>

#include <string>
#include <vector>

/// Makes GoogleTest print a result by name.
void PrintTo(ur_result_t result, std::ostream* out);

namespace falx::ur_conformance {

using bytes = std::vector<std::uint8_t>;

struct subject {
  ur_adapter_handle_t adapter;
  ur_platform_handle_t platform;
  ur_device_handle_t device;
  std::string label;
};

const std::vector<subject>& subjects();

/// Throws unless the call succeeded.
void check(ur_result_t result);

/// The answer of a ur*GetInfo function.
template <class Answer, class Function, class... Question>
Answer ask(Function function, const Question&... question) {
  Answer answer{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an answer may be a handle
  check(function(question..., sizeof(Answer), &answer, nullptr));
  return answer;
}

/// Releases a handle that a call writes to out().
template <class Handle, ur_result_t (*release)(Handle)> class owned {
public:
  owned() = default;
  owned(owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~owned() { reset(); }

  operator Handle() const { return handle_; }
  const Handle* list() const { return &handle_; }
  Handle* out() {
    reset();
    return &handle_;
  }
  void reset() {
    if (handle_) EXPECT_EQ(release(std::exchange(handle_, nullptr)), UR_RESULT_SUCCESS);
  }

private:
  Handle handle_ = nullptr;
};

using owned_context = owned<ur_context_handle_t, urContextRelease>;
using owned_queue = owned<ur_queue_handle_t, urQueueRelease>;
using owned_event = owned<ur_event_handle_t, urEventRelease>;
using owned_buffer = owned<ur_mem_handle_t, urMemRelease>;

/// Bytes in which no short run repeats.
bytes noise(std::size_t size, unsigned seed = 1);

class on_adapter : public testing::TestWithParam<std::size_t> {
protected:
  on_adapter();
  ~on_adapter() override;

  owned_queue make_queue(ur_queue_flags_t flags) const;
  owned_buffer make_buffer(bytes contents) const;
  /// Lasts as long as the test. Null if the device lacks the type.
  std::uint8_t* allocate(ur_usm_type_t type, std::size_t size, std::uint32_t alignment = 0);

  void write(void* to, const bytes& contents) const;
  bytes read(const void* from, std::size_t size) const;
  bytes read(ur_mem_handle_t buffer) const;

  ur_adapter_handle_t adapter = subjects()[GetParam()].adapter;
  ur_platform_handle_t platform = subjects()[GetParam()].platform;
  ur_device_handle_t device = subjects()[GetParam()].device;
  owned_context context;
  owned_queue queue;

private:
  std::vector<void*> allocations_;
};

} // namespace falx::ur_conformance

#define FALX_ADAPTER_SUITE(name)                                                                   \
  class name : public on_adapter {};                                                               \
  INSTANTIATE_TEST_SUITE_P(on, name, testing::Range<std::size_t>(0, subjects().size()),            \
                           [](const auto& info) { return subjects()[info.param].label; })
