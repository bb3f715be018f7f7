// What a generated kernel sees: one work-item, on a device or on the host.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace sycl {
class queue;
} // namespace sycl

namespace falx::test::random_kernels {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct record {
  float x;
  u32 y;
  u32 z;
};

/// No generated index into an input is further than this from 0.
inline constexpr long reach = 1 << 16;
inline constexpr std::size_t most_items = 4096;
inline constexpr std::size_t row_length = 16;

template <std::size_t Alignment> struct alignas(Alignment) block {
  u32 words[3];
};

/// Members of the kernel's object, which each work-item may change for itself.
struct members {
  mutable u32 value = 11;
  mutable u32 slots[3] = {1, 2, 3};
  u32* cursor = nullptr;
};

struct memory {
  const u32* input;
  const u8* input_bytes;
  const float* floats;
  const double* doubles;
  const record* table;
  const u32* threes;      ///< Equal for all work-items, although no compiler can tell.
  const u32* permutation; ///< Of the work-items.
  u32 n;                  ///< 3.
  std::size_t count;      ///< Of the work-items.

  u64* results;
  u64* longs;
  record* records;
  u32* words;
  u32* counters;
  float* total;
  u8* bytes;
  float* approximate;

  u32* field;   ///< The start of an allocation of its own.
  u32* shifted; ///< `shift` elements before `field`.
  long shift;
  u32* const* links; ///< `field`, `shifted` and `words`.
  u32** pointers;    ///< Two for each work-item to set.
  u32* tiles;        ///< Each work-group uses a part as it does local memory.

  // Each of these is an allocation of its own.
  u32* sums;  ///< Only ever added to.
  u32* peaks; ///< Only ever raised.
  u32* rows;  ///< `row_length` words for each work-item.
};

struct place : memory {
  std::size_t id = 0; ///< The linear global id.
  std::size_t x = 0;  ///< The global id in the last dimension.
  std::size_t y = 0;  ///< The global id in the first.
  std::size_t group = 0;
  u32 lid = 0;
  u32 size = 1; ///< Of the work-group.
  u32 sub_group = 0;
  u32 lane = 0;
  u32 lanes = 1; ///< Of this sub-group.
  u32* local = nullptr;
  u32* local_block = nullptr; ///< The words of an aligned block in local memory.
  const members* own = nullptr;

  u32* tile() const { return tiles + group * size; }
};

/// The same memory, for accesses of another type.
template <class T> T* as(u32* words) { return reinterpret_cast<T*>(words); }

inline int small(long value) { return static_cast<int>(value) % 512; }
inline float bounded(float value) { return value > -100 && value < 100 ? value : 1.5F; }

inline u64 digest(u32 a, u32 b, u32 c, int i, u64 w, float f, double d, u32 p, u8 q, u32 r) {
  const u32 words =
      a + 3 * b + 5 * c + 9 * u32(i) + 17 * std::bit_cast<u32>(f) + 33 * p + 65U * q + r;
  return words ^ w ^ std::bit_cast<u64>(d);
}

/// The host runs a group's work-items one at a time, each on a stack of its own.
struct host_place : place {
  template <class T> T add(T& target, T value) const {
    return std::exchange(target, target + value);
  }
  void raise(u32& target, u32 value) const { target = target < value ? value : target; }
  u32 misalignment(const void*, std::size_t) const { return 0; }
  void barrier() const;
  void sub_group_barrier() const;
  template <class T> T shuffle(T value, u32 from) const { return T(gather(value)[from]); }
  u32 any(bool vote) const { return sum(vote) != 0; }
  u32 sum(u32 value) const;

private:
  /// The value of each lane of the sub-group.
  std::vector<u64> gather(u64 value) const;
};

struct random_kernel {
  const char* name; ///< As generate.py takes it.
  /// Slowest first. A range kernel has work-groups of one.
  std::vector<std::size_t> global_size;
  std::vector<std::size_t> local_size;
  u32 sub_group_size; ///< 0 if any will do.
  void (*on_host)(host_place&);
  std::function<void(sycl::queue&, const memory&)> on_device;
};

bool add(random_kernel);

/// Runs every work-item with plain C++.
void run_on_host(const random_kernel&, const memory&);

} // namespace falx::test::random_kernels
