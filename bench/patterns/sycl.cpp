// Ways of using memory and loops that suit a GPU, and that a CPU's vectors meet badly unless the
// compiler knows them. SYCL 2020, with no extension.
#include "../micro/harness.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <numeric>
#include <optional>

namespace micro {
namespace {

constexpr int side = 2048;
constexpr int count = side * side;
constexpr int width = 256;

std::optional<sycl::queue> queue;
u32* in = nullptr;
u32* out = nullptr;
std::vector<u32> given;

/// Times `submit`, whose kernel reads `in`. `right(i)` is what it is to leave in `out[i]`.
template <class Submit, class Right>
void measure(const char* name, int outputs, const Submit& submit, const Right& right) {
  const timing time = timed([&] { queue->submit(submit).wait(); });
  std::vector<u32> found(outputs);
  queue->memcpy(found.data(), out, outputs * sizeof(u32)).wait();
  bool is_right = true;
  for (int index = 0; index < outputs; index += 97) is_right &= found[index] == right(index);
  report_rate(name, count / 1e6, "Melem/s", time, is_right);
}

u32 sorted_in_runs(int index, int length) {
  std::vector<u32> run(&given[index / length * length], &given[index / length * length] + length);
  std::nth_element(run.begin(), run.begin() + index % length, run.end());
  return run[index % length];
}

/// A sorting network with a work-item for each key.
void butterflies(const sizes&) {
  const auto submit = [from = in, to = out](sycl::handler& handler) {
    const sycl::local_accessor<u32> keys(width, handler);
    handler.parallel_for(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
      const u32 self = item.get_local_id(0);
      keys[self] = from[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      for (u32 length = 2; length <= width; length *= 2)
        for (u32 distance = length / 2; distance > 0; distance /= 2) {
          if (const u32 other = self ^ distance; other > self) {
            const u32 low = keys[self], high = keys[other];
            if ((low > high) == ((self & length) == 0)) {
              keys[self] = high;
              keys[other] = low;
            }
          }
          sycl::group_barrier(item.get_group());
        }
      to[item.get_global_id(0)] = keys[self];
    });
  };
  measure("butterflies", count, submit, [](int index) { return sorted_in_runs(index, width); });
}

/// The same with a work-item for each pair of keys.
void pairs(const sizes&) {
  const auto submit = [from = in, to = out](sycl::handler& handler) {
    const sycl::local_accessor<u32> keys(2 * width, handler);
    handler.parallel_for(sycl::nd_range<1>(count / 2, width), [=](sycl::nd_item<1> item) {
      const u32 self = item.get_local_id(0), first = item.get_group(0) * 2 * width;
      for (const u32 place : {self, self + width}) keys[place] = from[first + place];
      for (u32 length = 2; length <= 2 * width; length *= 2)
        for (u32 distance = length / 2; distance > 0; distance /= 2) {
          sycl::group_barrier(item.get_group());
          const u32 place = 2 * self - (self & (distance - 1));
          const u32 low = keys[place], high = keys[place + distance];
          if ((low > high) == ((place & length) == 0)) {
            keys[place] = high;
            keys[place + distance] = low;
          }
        }
      sycl::group_barrier(item.get_group());
      for (const u32 place : {self, self + width}) to[first + place] = keys[place];
    });
  };
  measure("pairs", count, submit, [](int index) { return sorted_in_runs(index, 2 * width); });
}

/// Sums up a tree and down again, with strides that double.
void scan(const sizes&) {
  const auto submit = [from = in, to = out](sycl::handler& handler) {
    const sycl::local_accessor<u32> sums(2 * width, handler);
    handler.parallel_for(sycl::nd_range<1>(count / 2, width), [=](sycl::nd_item<1> item) {
      const int self = item.get_local_id(0), first = item.get_group(0) * 2 * width;
      for (const int place : {self, self + width}) sums[place] = from[first + place];
      for (int step = 1; step <= width; step *= 2) {
        sycl::group_barrier(item.get_group());
        if (const int place = 2 * step * (self + 1) - 1; self < width / step)
          sums[place] += sums[place - step];
      }
      for (int step = width / 2; step > 0; step /= 2) {
        sycl::group_barrier(item.get_group());
        if (const int place = 2 * step * (self + 1) - 1; self < width / step - 1)
          sums[place + step] += sums[place];
      }
      sycl::group_barrier(item.get_group());
      for (const int place : {self, self + width}) to[first + place] = sums[place];
    });
  };
  measure("scan", count, submit, [](int index) {
    return std::accumulate(&given[index - index % (2 * width)], &given[index] + 1, 0U);
  });
}

/// Times `work(array, i)` in groups, and checks it against itself on the host.
template <class Work> void measure_items(const char* name, int items, const Work& work) {
  const auto submit = [=, from = in, to = out](sycl::handler& handler) {
    handler.parallel_for(sycl::nd_range<1>(items, width), [=](sycl::nd_item<1> item) {
      to[item.get_global_id(0)] = work(from, static_cast<int>(item.get_global_id(0)));
    });
  };
  measure(name, items, submit, [&](int index) { return work(given.data(), index); });
}

void walks(const sizes&) {
  const auto along = [](int length, int across, int step) {
    return [=](const u32* matrix, int self) {
      float sum = 0;
      for (int place = 0; place < length; ++place)
        sum += static_cast<float>(static_cast<int>(matrix[self * across + place * step] >> 24));
      return static_cast<u32>(sum);
    };
  };
  measure_items("rows", side, along(side, side, 1));
  measure_items("columns", side, along(side, 1, side));
}

void records(const sizes&) {
  constexpr int bytes = 64;
  measure_items("records", count * sizeof(u32) / bytes, [](const u32* all, int self) {
    const auto* record = reinterpret_cast<const unsigned char*>(all) + self * bytes;
    u32 hash = 2166136261U;
    for (int place = 0; place < bytes; ++place) hash = (hash ^ record[place]) * 16777619U;
    return hash;
  });
}

void clamped(const sizes&) {
  measure_items("clamped", count, [](const u32* image, int self) {
    u32 sum = 0;
    for (int down = -1; down <= 1; ++down)
      for (int right = -1; right <= 1; ++right)
        sum += image[std::clamp(self / side + down, 0, side - 1) * side +
                     std::clamp(self % side + right, 0, side - 1)];
    return sum;
  });
}

/// Most work-items take tens of steps, and a few take a thousand.
void uneven(const sizes&) {
  measure_items("uneven", count / 16, [](const u32* seeds, int self) {
    u32 state = seeds[self];
    for (u32 steps = state % 16 == 0 ? 1000 : state % 50; steps != 0; --steps)
      state = (state ^ state >> 15) * 2246822519U;
    return state;
  });
}

void transpose(const sizes&) {
  const auto submit = [from = in, to = out](sycl::handler& handler) {
    handler.parallel_for(sycl::range<2>(side, side), [=](sycl::id<2> at) {
      to[at[0] * side + at[1]] = from[at[1] * side + at[0]];
    });
  };
  measure("transpose", count, submit,
          [](int index) { return given[index % side * side + index / side]; });
}

void start(bool gpu) {
  queue.emplace(gpu ? sycl::device(sycl::gpu_selector_v) : sycl::device(sycl::cpu_selector_v));
  given.resize(count);
  for (int index = 0; index < count; ++index) given[index] = scramble(index);
  in = sycl::malloc_device<u32>(count, *queue);
  out = sycl::malloc_device<u32>(count, *queue);
  queue->memcpy(in, given.data(), count * sizeof(u32)).wait();
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  const int status = run(argc, argv,
                         {nullptr,
                          start,
                          {{"butterflies", butterflies},
                           {"pairs", pairs},
                           {"scan", scan},
                           {"walks", walks},
                           {"records", records},
                           {"clamped", clamped},
                           {"uneven", uneven},
                           {"transpose", transpose}}});
  queue.reset();
  return status;
}
