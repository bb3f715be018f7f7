// Runs a generated kernel as a SYCL kernel.
#pragma once

#include "random_kernels/harness.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>

namespace falx::test::random_kernels {

struct device_place : place {
  template <class T>
  using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

  template <class T> T add(T& target, T value) const { return atomic<T>(target).fetch_add(value); }
  void raise(u32& target, u32 value) const { atomic<u32>(target).fetch_max(value); }

  /// The mask comes from memory, so that no compiler can take the answer from a type.
  u32 misalignment(const void* address, std::size_t alignment) const {
    return reinterpret_cast<std::uintptr_t>(address) & (alignment + threes[0] - 4);
  }
};

/// Some devices take no more than 4 KiB of arguments directly.
template <std::size_t Alignment>
struct alignas(std::clamp<std::size_t>(Alignment, 8, 1024)) captured : members {};

template <int Dimensions> struct group_place : device_place {
  group_place(const memory& data, const sycl::nd_item<Dimensions>& item, u32* shared)
      : device_place{{data, item.get_global_linear_id(), item.get_global_id(Dimensions - 1),
                      item.get_global_id(0), item.get_group_linear_id(),
                      u32(item.get_local_linear_id()), u32(item.get_local_range().size()),
                      item.get_sub_group().get_group_linear_id(),
                      item.get_sub_group().get_local_linear_id(),
                      item.get_sub_group().get_local_linear_range(), shared}},
        item(item) {}

  void barrier() const { sycl::group_barrier(item.get_group()); }
  void sub_group_barrier() const { sycl::group_barrier(item.get_sub_group()); }
  template <class T> T shuffle(T value, u32 from) const {
    return sycl::select_from_group(item.get_sub_group(), value, from);
  }
  u32 any(bool vote) const { return sycl::any_of_group(item.get_sub_group(), vote); }
  u32 sum(u32 value) const {
    return sycl::reduce_over_group(item.get_sub_group(), value, sycl::plus<u32>());
  }

  sycl::nd_item<Dimensions> item;
};

template <int Dimensions> std::vector<std::size_t> sizes_of(const sycl::range<Dimensions>& extent) {
  std::vector<std::size_t> sizes(Dimensions);
  for (int dimension = 0; dimension < Dimensions; ++dimension) sizes[dimension] = extent[dimension];
  return sizes;
}

/// One type for all kernels, so that each costs the compiler less.
template <class Range> struct launcher {
  Range extent;
  void (*submit)(sycl::handler&, const Range&, const memory&);

  void operator()(sycl::queue& queue, const memory& data) const {
    queue.submit([&](sycl::handler& commands) { submit(commands, extent, data); }).wait_and_throw();
  }
};

template <class Kernel, u32, int Dimensions>
bool add(const char* name, sycl::range<Dimensions> extent) {
  const auto submit = [](sycl::handler& commands, const sycl::range<Dimensions>& all,
                         const memory& data) {
    commands.parallel_for<Kernel>(
        all, [data, own = captured<Kernel::alignment>()](sycl::item<Dimensions> item) {
          device_place here{{data, item.get_linear_id(), item[Dimensions - 1], item[0]}};
          here.own = &own;
          Kernel::run(here);
        });
  };
  return add({name, sizes_of(extent), std::vector<std::size_t>(Dimensions, 1), 0,
              Kernel::template run<host_place>, launcher<sycl::range<Dimensions>>{extent, submit}});
}

template <class Kernel, u32 SubGroup, int Dimensions>
bool add(const char* name, sycl::nd_range<Dimensions> extent) {
  const auto submit = [](sycl::handler& commands, const sycl::nd_range<Dimensions>& all,
                         const memory& data) {
    const sycl::local_accessor<u32> shared(all.get_local_range().size(), commands);
    const sycl::local_accessor<block<Kernel::alignment>> blocks(1, commands);
    const auto run = [data, shared, blocks,
                      own = captured<Kernel::alignment>()](sycl::nd_item<Dimensions> item) {
      group_place<Dimensions> here(data, item, &shared[0]);
      here.local_block = blocks[0].words;
      here.own = &own;
      Kernel::run(here);
    };
    if constexpr (SubGroup == 0)
      commands.parallel_for<Kernel>(all, run);
    else
      commands.parallel_for<Kernel>(all,
                                    [run](sycl::nd_item<Dimensions> item)
                                        [[sycl::reqd_sub_group_size(SubGroup)]] { run(item); });
  };
  return add({name, sizes_of(extent.get_global_range()), sizes_of(extent.get_local_range()),
              SubGroup, Kernel::template run<host_place>,
              launcher<sycl::nd_range<Dimensions>>{extent, submit}});
}

} // namespace falx::test::random_kernels
