// Runs the kernel that its argument names. The test finds each faulty line by its comment.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <map>
#include <string>

namespace {

constexpr std::size_t group_size = 64;

using local_counter =
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

class program {
public:
  program() { queue_.fill(data_, 1, 100).wait(); }

  void usm_overflow() {
    queue_.parallel_for<class overflow>(sycl::range<2>(6, 20), [data = data_](sycl::id<2> i) {
      if (i[0] * 20 + i[1] <= 100) data[i[0] * 20 + i[1]] = 0; // usm_overflow
    });
  }

  void into_another_allocation() {
    const std::ptrdiff_t distance = sycl::malloc_shared<int>(100, queue_) - data_;
    queue_.single_task([=, data = data_] { data[distance] = 0; }); // into_another_allocation
  }

  void stray_pointer() {
    queue_.single_task(
        [far = data_ - (1L << 38), from = 1L << 38] { far[from] = 0; }); // stray_pointer
  }

  void indirect_underflow() {
    int** table = sycl::malloc_shared<int*>(1, queue_);
    *table = data_;
    queue_.parallel_for(50, [=](sycl::id<1> i) { (*table)[int(i) - 1] = 0; }); // indirect_underflow
  }

  void accessor_overflow() {
    int host[40] = {};
    sycl::buffer<int> numbers(host, 30);
    queue_.submit([&](sycl::handler& commands) {
      const sycl::accessor all(numbers, commands);
      commands.parallel_for(30, [=](sycl::id<1> i) { all[i] = all[i + 1]; }); // accessor_overflow
    });
  }

  void use_after_free() {
    sycl::free(data_, queue_);
    int* next = sycl::malloc_shared<int>(100, queue_);
    queue_.single_task([=, data = data_] { *next = data[2]; }); // use_after_free
  }

  void host_pointer() {
    int on_stack = 0;
    queue_.single_task([to = &on_stack] { *to = 1; }).wait(); // host_pointer
  }

  void null_pointer() {
    queue_.single_task([to = static_cast<int*>(nullptr)] { to[1] = 1; }); // null_pointer
  }

  void null_local_pointer() {
    queue_.parallel_for(sycl::nd_range<1>(4, 4), [data = data_](sycl::nd_item<1> item) {
      const sycl::raw_local_ptr<int> unset;
      if (data[item.get_local_id(0)] == 1) unset[0] = 2; // null_local_pointer
    });
  }

  void local_overflow() {
    in_groups(1, [](sycl::nd_item<1> item, int* tile, int*) {
      tile[item.get_local_id(0) + 1] = 0; // local_overflow
    });
  }

  void early_return() {
    in_groups(300, [](sycl::nd_item<1> item, int*, int*) {
      if (item.get_global_id(0) == 100 * group_size + 45) return;
      sycl::group_barrier(item.get_group()); // early_return
    });
  }

  void race() {
    in_groups(1, [](sycl::nd_item<1> item, int* tile, int*) {
      const std::size_t i = item.get_local_id(0);
      tile[i] = 1;
      sycl::group_barrier(item.get_group());
      if (i == 3 || i == 4) tile[i] += tile[i + 1]; // race
    });
  }

  void rare_race() {
    in_groups(300, [](sycl::nd_item<1> item, int* tile, int*) {
      if (item.get_group(0) == 100) tile[0] = int(item.get_local_id(0)); // rare_race
    });
  }

  void race_across_iterations() {
    in_groups(1, [](sycl::nd_item<1> item, int* tile, int* data) {
      const std::size_t i = item.get_local_id(0);
      int sum = 0;
      for (int round = 0; round <= data[0]; ++round) {
        tile[i] = sum; // race_across_iterations
        sycl::group_barrier(item.get_group());
        if (i == 0) sum += tile[group_size - 1];
      }
      if (i == 0) data[1] = sum;
    });
  }

  void race_with_an_atomic() {
    in_groups(1, [](sycl::nd_item<1> item, int* tile, int* data) {
      if (item.get_local_id(0) == 0) local_counter{tile[0]} += 1;
      if (item.get_local_id(0) == 40) data[1] = tile[0]; // race_with_an_atomic
    });
  }

  void race_on_part_of_a_word() {
    in_groups(1, [](sycl::nd_item<1> item, int* tile, int*) {
      const std::size_t i = item.get_local_id(0);
      if (i == 0) tile[5] = 1;
      if (i == 40) reinterpret_cast<char*>(tile)[22] = 2; // race_on_part_of_a_word
    });
  }

  /// By then the kernel has made more accesses than the usual level watches in full.
  void late_race() {
    in_groups(200'000, [](sycl::nd_item<1> item, int* tile, int*) {
      const bool is_last = item.get_group(0) + 1 == item.get_group_range(0);
      tile[is_last ? 0 : item.get_local_id(0)] = int(item.get_local_id(0)); // late_race
    });
  }

  /// Only the size of the accessor differs between the launches.
  void shrunken_tile() {
    for (const std::size_t size : {group_size, group_size - 1})
      queue_.submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> tile(size, commands);
        commands.parallel_for(sycl::nd_range<1>(group_size, group_size),
                              [=](sycl::nd_item<1> item) {
                                tile[item.get_local_id(0)] = 0; // shrunken_tile
                              });
      });
  }

  /// What only looks like a mistake.
  void none() {
    queue_
        .parallel_for(
            100, [shifted = data_ - 1024, from = 1024](sycl::id<1> i) { shifted[from + i] = 1; })
        .wait();
    in_groups(3, [](sycl::nd_item<1> item, int* tile, int* data) {
      static constexpr int constants[] = {1, 2};
      const std::size_t i = item.get_local_id(0);
      int own = 3;
      reinterpret_cast<char*>(tile)[i] = 1;
      sycl::group_barrier(item.get_group());
      tile[i] = 4;
      sycl::group_barrier(item.get_sub_group());
      const int* const ends[] = {data + 100, tile + (i ^ 1U) + 1, &own + 1, constants + 2};
      const int value = ends[i % 4][-1];
      if (data[0] == 1) sycl::group_barrier(item.get_group());
      local_counter{tile[0]} += value;
      sycl::group_barrier(item.get_group());
      if (item.get_global_id(0) == 0) data[1] = tile[0];
    });
    queue_.wait();
    std::printf("sum %d\n", data_[1]);
  }

  void debugged() {
    queue_.parallel_for<class doubling>(100, [data = data_](sycl::id<1> i) {
      const int twice = data[i] * 2 + int(i);
      data[i] = twice; // debugged
    });
  }

  void wait() { queue_.wait(); }

private:
  template <class Body> void in_groups(std::size_t groups, Body body) {
    queue_.submit([&](sycl::handler& commands) {
      const sycl::local_accessor<int> tile(group_size, commands);
      const sycl::local_accessor<int> neighbour(group_size, commands);
      commands.parallel_for(sycl::nd_range<1>(groups * group_size, group_size),
                            [=, data = data_](sycl::nd_item<1> item) {
                              neighbour[item.get_local_id(0)] = 0;
                              body(item, &tile[0], data);
                            });
    });
  }

  sycl::queue queue_{sycl::cpu_selector_v};
  int* data_ = sycl::malloc_shared<int>(100, queue_);
};

} // namespace

#define FALX_CASE(name) {#name, &program::name}

int main(int argc, char** argv) try {
  const std::map<std::string, void (program::*)()> cases{FALX_CASE(usm_overflow),
                                                         FALX_CASE(into_another_allocation),
                                                         FALX_CASE(stray_pointer),
                                                         FALX_CASE(indirect_underflow),
                                                         FALX_CASE(accessor_overflow),
                                                         FALX_CASE(use_after_free),
                                                         FALX_CASE(host_pointer),
                                                         FALX_CASE(null_pointer),
                                                         FALX_CASE(null_local_pointer),
                                                         FALX_CASE(local_overflow),
                                                         FALX_CASE(early_return),
                                                         FALX_CASE(race),
                                                         FALX_CASE(rare_race),
                                                         FALX_CASE(race_across_iterations),
                                                         FALX_CASE(race_with_an_atomic),
                                                         FALX_CASE(race_on_part_of_a_word),
                                                         FALX_CASE(late_race),
                                                         FALX_CASE(shrunken_tile),
                                                         FALX_CASE(none),
                                                         FALX_CASE(debugged)};
  program subject;
  (subject.*cases.at(argv[argc - 1]))();
  subject.wait();
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 2;
}
