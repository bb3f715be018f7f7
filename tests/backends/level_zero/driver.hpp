// A Level Zero driver for tests, which ZE_ENABLE_ALT_DRIVERS names to the real loader. Its GPUs run
// SPIR-V on a CPU's OpenCL driver. It is as awkward as the specification allows: commands run on
// another thread and in reverse where nothing orders them, the host cannot touch device memory,
// and each misuse is refused aloud.
//
// FALX_TEST_ZE_IP lists the GPUs' IP versions, with commas.
#pragma once

#include "adapters/level_zero/binding/api.hpp"
#include "adapters/opencl/driver.hpp"

#include <level_zero/ze_ddi.h>

#include <cstdio>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <span>

namespace falx::test::ze {

namespace later = adapter::level_zero;
namespace cl = adapter::opencl;

struct refusal {
  ze_result_t result;
  /// Null for an ordinary answer, such as "not ready".
  const char* rule;
};

inline void require(bool holds, const char* rule,
                    ze_result_t result = ZE_RESULT_ERROR_INVALID_ARGUMENT) {
  if (!holds) throw refusal{result, rule};
}

/// Held during every call, but for its waits.
std::mutex& driver_mutex();

/// Makes a table's slot of a function that returns nothing and throws `refusal`.
template <auto function> struct entry {
  template <class... Arguments> using pointer = ze_result_t (*)(Arguments...);

  template <class... Arguments> operator pointer<Arguments...>() const {
    return [](Arguments... arguments) {
      const std::lock_guard lock(driver_mutex());
      try {
        function(arguments...);
        return ZE_RESULT_SUCCESS;
      } catch (const refusal& refused) {
        if (refused.rule) std::fprintf(stderr, "test driver: broken rule: %s\n", refused.rule);
        return refused.result;
      }
    };
  }
};

/// For a hint, which has no effect here.
inline constexpr auto ignore = [](auto...) { return ZE_RESULT_SUCCESS; };

/// Defines the function through which the loader reads a table; the braces that follow fill it.
#define FALX_ZE_TABLE(name, kind)                                                                  \
  static void fill_table(ze_##kind##_dditable_t& table, std::uint32_t version);                    \
  extern "C" ze_result_t zeGet##name##ProcAddrTable(ze_api_version_t version,                      \
                                                    ze_##kind##_dditable_t* table) {               \
    fill_table(*table, version);                                                                   \
    return ZE_RESULT_SUCCESS;                                                                      \
  }                                                                                                \
  static void fill_table(ze_##kind##_dditable_t& table, [[maybe_unused]] std::uint32_t version)

template <class Extension> Extension* find_extension(const void* chain) {
  for (auto* link = static_cast<const ze_base_desc_t*>(chain); link;
       link = static_cast<const ze_base_desc_t*>(link->pNext))
    if (link->stype == Extension::type)
      return reinterpret_cast<Extension*>(const_cast<ze_base_desc_t*>(link));
  return nullptr;
}

/// Answers a call that takes a count and an array, by calling `fill` with an item and its index.
template <class Item, class Fill>
void answer_list(std::size_t total, std::uint32_t* count, Item* items, Fill fill) {
  if (*count == 0 || *count > total) *count = total;
  for (std::uint32_t index = 0; items && index < *count; ++index) fill(items[index], index);
}

/// An object that must outlast the commands that use it. Each that is in flight holds the token.
struct resource {
  bool is_busy() const { return token.use_count() > 1; }

  const std::shared_ptr<void> token = std::make_shared<char>();
};

template <class Object> void destroy(Object* object) {
  require(!object->is_busy(), "an object is destroyed while the device uses it",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  delete object;
}

struct flag {
  bool is_set = false;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// A command as it was appended.
struct command {
  std::function<void()> action;
  bool follows_earlier = false;
  bool blocks_later = false;
  ze_event_handle_t signal = nullptr;
  std::vector<ze_event_handle_t> waits;
  std::vector<std::weak_ptr<void>> uses;
  /// The signal is cleared instead.
  bool resets = false;
};

/// What a queue or an immediate list feeds.
struct stream : resource {
  bool is_synchronous = false;
  bool only_copies = false;
};

// engine.cpp
void submit(stream& on, const command& next, const std::shared_ptr<flag>& also_sets = nullptr);
/// Throws ZE_RESULT_NOT_READY if the time runs out.
void await(const std::function<bool()>& condition, std::uint64_t timeout);
void wake_all();
/// The clock is 19.2 MHz, and its 30 bits wrap every minute.
inline constexpr std::uint64_t ticks_per_second = 19'200'000;
inline constexpr std::uint32_t tick_bits = 30;
std::uint64_t ticks();

// memory.cpp
void open_device_memory(bool is_open);
/// Refuses a range that starts in an allocation and leaves it, or in freed device memory. Adds the
/// allocation to what the command uses.
void use_memory(command& user, const void* address, std::size_t size);

// modules.cpp
struct opencl_device {
  cl_device_id id = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::vector<std::size_t> sub_group_sizes;
};
/// Its id is null if no CPU driver reads SPIR-V.
const opencl_device& opencl();
command launch_of(ze_kernel_handle_t kernel, const ze_group_count_t& grid);

inline constexpr std::uint32_t max_group_size = 1024;
inline constexpr std::size_t max_fill_pattern = 128;
inline constexpr std::size_t max_allocation = std::size_t{2} << 30;

} // namespace falx::test::ze

struct _ze_event_handle_t : falx::test::ze::resource {
  _ze_event_handle_t(ze_event_pool_handle_t owner, bool counts);

  std::shared_ptr<void> pool;
  const bool is_counter_based;
  /// A counter-based event gets a new one with each command that is to signal it.
  std::shared_ptr<falx::test::ze::flag> state;
};
