// The commands of random programs. Each is free of races unless its two arrays overlap, and some
// also allow those to be the same.
#pragma once

#include <sycl/sycl.hpp>

namespace falx::test {

struct step {
  enum kind_type {
    scale,
    average,
    scramble,
    guarded,
    wave,
    in_place_kinds,
    difference = in_place_kinds,
    reverse,
    gather,
    mirror,
    rotate,
    total,
    spread,
    single,
    interleave,
    rows,
    plane,
    indirect,
    kernel_kinds,
    copy = kernel_kinds,
    fill,
    on_host,
    kinds
  } kind;
  /// Each has room for twice the count, and a group more.
  float* to;
  const float* from;
  std::size_t count;
  float factor;
  /// Holds `from`, for kernels to load.
  const float* const* table;
  /// Host memory for one number.
  float* staging;
};

inline constexpr std::size_t step_group = 32;

inline void add_range_kernel(sycl::handler& group, const step& next) {
  const auto [kind, to, from, count, factor, table, staging] = next;
  using id = sycl::id<1>;
  switch (kind) {
  case step::scale: return group.parallel_for(count, [=](id i) { to[i] = from[i] * factor; });
  case step::average:
    return group.parallel_for(count, [=](id i) { to[i] = (to[i] + from[i]) / 2; });
  case step::scramble:
    return group.parallel_for(count, [words = reinterpret_cast<std::uint32_t*>(to),
                                      source = reinterpret_cast<const std::uint32_t*>(from)](id i) {
      words[i] = (source[i] * 2654435761U & 0x807f'ffff) | 0x3f00'0000;
    });
  case step::wave: return group.parallel_for(count, [=](id i) { to[i] = sycl::sin(from[i]); });
  case step::difference:
    return group.parallel_for(count, [=](id i) { to[i] = (from[i] - from[i + 1]) / 2; });
  case step::reverse: return group.parallel_for(count, [=](id i) { to[i] = from[count - 1 - i]; });
  case step::gather:
    return group.parallel_for(
        count, [=](id i) { to[i] = from[sycl::bit_cast<std::uint32_t>(from[i]) % count]; });
  case step::total:
    return group.parallel_for(sycl::range<1>(count), sycl::reduction(to, std::plus()),
                              [=](id i, auto& sum) { sum += from[i] * 1e-6F; });
  case step::spread: return group.parallel_for(count, [=](id i) { to[i] = from[0] * factor; });
  case step::single: return group.single_task([=] { to[0] = to[0] * factor + from[1] / 4; });
  case step::interleave: return group.parallel_for(count, [=](id i) { to[2 * i] = from[i]; });
  case step::rows:
    return group.parallel_for(count, [=, width = 2](id i) {
      for (int k = 0; k < width; ++k)
        to[int(i) * width + k] = from[int(i) * width + 1 - k] * factor;
    });
  case step::plane:
    return group.parallel_for(sycl::range<2>(2, count), [=](sycl::item<2> item) {
      to[item.get_linear_id()] = from[item.get_linear_id()] + float(item[0]) / 64;
    });
  default: return group.parallel_for(count, [=](id i) { to[i] = (*table)[i] * factor; });
  }
}

inline void add_step(sycl::handler& group, const step& next) {
  const auto [kind, to, from, count, factor, table, staging] = next;
  const sycl::nd_range<1> grid((count + step_group - 1) / step_group * step_group, step_group);
  using item = sycl::nd_item<1>;
  switch (kind) {
  case step::guarded:
    return group.parallel_for(grid, [=, bound = int(count)](item own) {
      const int i = int(own.get_global_id(0));
      if (i >= bound) return;
      to[i] = to[i] / 4 + from[i] * factor / 2;
    });
  case step::mirror:
    return group.parallel_for(grid, [=](item own) {
      to[own.get_global_id(0)] =
          from[(own.get_group(0) + 1) * step_group - 1 - own.get_local_id(0)];
    });
  case step::rotate: {
    const sycl::local_accessor<float> tile(step_group, group);
    return group.parallel_for(grid, [=](item own) {
      tile[own.get_local_id(0)] = from[own.get_global_id(0)];
      sycl::group_barrier(own.get_group());
      to[own.get_global_id(0)] = tile[(own.get_local_id(0) + 1) % step_group];
    });
  }
  case step::copy: return group.copy(from, to, count);
  case step::fill: return group.fill(to, factor, (count + 1) / 2);
  case step::on_host: return group.host_task([=] { *staging = *staging / 2 + factor; });
  default: return add_range_kernel(group, next);
  }
}

} // namespace falx::test
