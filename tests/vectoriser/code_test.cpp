// What the vectoriser makes of common kernels, read from FALX_DUMP.
#include "harness/process.hpp"
#include "vectoriser/on_cpu.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace falx::test {
namespace {

class vector_code : public on_cpu {
protected:
  /// The final IR of the one kernel that the test has run.
  std::string code() {
    queue.wait();
    std::stringstream text;
    for (const auto& file : std::filesystem::directory_iterator(folder_.path()))
      if (file.path().string().ends_with(".x86.ll")) text << std::ifstream(file.path()).rdbuf();
    return text.str();
  }

  void expect_code(std::initializer_list<const char*> present,
                   std::initializer_list<const char*> absent) {
    const std::string text = code();
    for (const char* part : present) EXPECT_TRUE(contains(text, part)) << part << " in\n" << text;
    for (const char* part : absent) EXPECT_FALSE(contains(text, part)) << part << " in\n" << text;
  }

  void SetUp() override {
    if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "the CPU lacks AVX2";
  }

private:
  scratch_folder folder_;
  scoped_variable dump_{"FALX_DUMP", folder_.path().string()};
  scoped_variable cache_{"FALX_CACHE_DIR", (folder_.path() / "cache").string()};
};

TEST_F(vector_code, neighbours_are_one_access_and_a_uniform_load_is_scalar) {
  float* out = shared<float>(100);
  const float* in = shared<float>(100);
  queue.parallel_for(100, [=](sycl::id<1> i) { out[i] = in[99 - i] * in[3]; });
  expect_code({"store <", "load <", "load float"}, {"gather", "scatter"});
}

TEST_F(vector_code, a_butterfly_in_local_memory_is_a_permutation) {
  int* out = shared<int>(128);
  const int* distance = shared<int>();
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int> slots(128, handler);
    handler.parallel_for(sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) {
      const int self = item.get_local_id(0);
      slots[self ^ (*distance + 3)] = self;
      sycl::group_barrier(item.get_group());
      out[self] = slots[self];
    });
  });
  expect_code({".perm"}, {});
  for (int self = 0; self < 128; ++self) EXPECT_EQ(out[self], self ^ 3);
}

TEST_F(vector_code, a_record_that_an_index_picks_is_loaded_whole) {
  float* out = shared<float>(64);
  const int* picks = shared<int>(64);
  const sycl::float4* records = shared<sycl::float4>();
  const scoped_variable lanes("FALX_CPU_LANES", "8");
  queue.parallel_for(64, [=](sycl::id<1> i) {
    const sycl::float4 own = records[picks[i]];
    out[i] = own.x() * own.y() - own.z() * own.w();
  });
  expect_code({"load <4 x i32>"}, {"gather"});
}

TEST_F(vector_code, a_clamped_index_is_one_access_away_from_the_edge) {
  double* out = shared<double>(100);
  double* in = shared<double>(100);
  for (int index = 0; index < 100; ++index) in[index] = index;
  const scoped_variable lanes("FALX_CPU_LANES", "8");
  queue.parallel_for(100, [=](sycl::id<1> i) { out[i] = in[sycl::clamp(int(i) - 2, 0, 90)]; });
  expect_code({"load <8 x double>", "gather"}, {});
  for (int index = 0; index < 100; ++index) EXPECT_EQ(out[index], std::clamp(index - 2, 0, 90));
}

TEST_F(vector_code, a_sub_group_that_spans_rows_has_an_access_for_each) {
  int* out = shared<int>(16 * 48);
  queue.parallel_for(sycl::nd_range<2>({16, 48}, {8, 16}), [=](sycl::nd_item<2> item) {
    out[item.get_global_id(0) * 48 + item.get_global_id(1)] +=
        sycl::shift_group_left(item.get_sub_group(), int(item.get_local_id(0)), 16);
  });
  expect_code({"store <16 x i32>"}, {"gather", "scatter"});
  EXPECT_EQ(out[2 * 48 + 20], 3);
}

TEST_F(vector_code, a_private_array_with_a_uniform_index_needs_no_gather) {
  int* out = shared<int>(64);
  const int* order = shared<int>(50);
  queue.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
    int own[40] = {};
    for (int k = 0; k < order[49]; ++k) own[order[k]] += item.get_local_id(0);
    out[item.get_global_id(0)] = own[order[1]];
  });
  expect_code({"store <"}, {"gather", "scatter"});
}

TEST_F(vector_code, structs_move_through_wide_accesses) {
  auto* out = shared<sycl::float4>(64);
  const auto* in = shared<sycl::float4>(64);
  queue.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
    const sycl::float4 v = in[item.get_global_id(0)];
    out[item.get_global_id(0)] = v * v.x() + v.w();
  });
  expect_code({"store <", "shufflevector"}, {"gather", "scatter", "store float"});
}

TEST_F(vector_code, a_sub_group_sum_is_a_few_shuffles) {
  int* values = shared<int>(64);
  queue.parallel_for(sycl::nd_range<1>(64, 64),
                     [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
                       int& own = values[item.get_global_id(0)];
                       own = sycl::reduce_over_group(item.get_sub_group(), own, sycl::plus<int>());
                     });
  expect_code({"shufflevector <32 x i32>"}, {"gather", "alloca"});
}

TEST_F(vector_code, atomics_on_one_address_are_combined_and_local_ones_are_plain) {
  int* total = shared<int>();
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> count(1, commands);
    commands.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      if (item.get_local_id(0) == 0) count[0] = 0;
      sycl::group_barrier(item.get_group());
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>{
          count[0]} += item.get_local_id(0);
      sycl::group_barrier(item.get_group());
      *total = count[0];
    });
  });
  expect_code({"vector.reduce.add"}, {"atomicrmw"});
  EXPECT_EQ(*total, 63 * 32);
}

TEST_F(vector_code, a_huge_output_bypasses_the_caches) {
  constexpr std::size_t count = (8 << 20) + 3;
  double* out = shared<double>(count + 1);
  queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = double(i); });
  expect_code({"!nontemporal", "sfence"}, {});
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += out[i] != double(i);
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(out[count], 0);
}

TEST_F(vector_code, a_large_launch_prefetches_its_arrays) {
  constexpr std::size_t count = 1 << 20;
  int* values = shared<int>(count);
  queue.parallel_for(count, [=](sycl::id<1> i) { values[i] += 2; });
  expect_code({"llvm.prefetch"}, {"!nontemporal"});
  EXPECT_EQ(std::count(values, values + count, 2), count);
}

TEST_F(vector_code, a_kernel_that_takes_a_lock_stays_scalar) {
  int* lock = shared<int>();
  int* count = shared<int>();
  queue.parallel_for(1000, [=](sycl::id<1>) {
    const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> flag(
        *lock);
    while (flag.exchange(1) != 0) {
    }
    ++*count;
    flag.store(0);
  });
  expect_code({"atomicrmw xchg"}, {" x i1>"});
  EXPECT_EQ(*count, 1000);
}

TEST_F(vector_code, compare_and_swap_updates_keep_their_lanes) {
  auto* words = shared<unsigned>(2);
  auto* product = shared<float>();
  *product = 1;
  queue.parallel_for(100, [=](sycl::id<1> i) {
    const auto atomic = [](auto& place) {
      return sycl::atomic_ref<std::remove_reference_t<decltype(place)>, sycl::memory_order::relaxed,
                              sycl::memory_scope::device>(place);
    };
    float factor = atomic(*product);
    while (!atomic(*product).compare_exchange_weak(factor, factor * (i % 10 == 0 ? 2 : 1))) {
    }
    unsigned greatest = atomic(words[0]);
    // With an id for an operand, && would be an overload, which always evaluates both sides.
    while (greatest < i[0] && !atomic(words[0]).compare_exchange_strong(greatest, i)) {
    }
    unsigned sum = 0;
    do sum = atomic(words[1]);
    while (!atomic(words[1]).compare_exchange_strong(sum, sum + 3));
  });
  expect_code({"cmpxchg", " x i32>"}, {});
  EXPECT_EQ(*product, 1024);
  EXPECT_EQ(words[0], 99);
  EXPECT_EQ(words[1], 300);
}

TEST(vector_log, names_the_reason_for_a_scalar_kernel) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "the CPU lacks AVX2";
  const outcome result = run(
      {prefix() / "tests/bin/vectoriser_test", "--gtest_filter=*takes_a_lock*"}, {"FALX_LOG=jit"});
  EXPECT_TRUE(contains(result.output, "is not vectorised because it may spin on a lock"))
      << result.output;
}

TEST(vector_log, a_bad_setting_is_named) {
  for (const std::string setting : {"FALX_CPU_LANES", "FALX_CPU_ARCH"}) {
    const outcome result =
        run({prefix() / "tests/bin/vectoriser_test", "--gtest_filter=*irregular_sizes"},
            {setting + "=seven"});
    EXPECT_NE(result.status, 0);
    EXPECT_TRUE(contains(result.output, setting + ": cannot use")) << result.output;
  }
}

} // namespace
} // namespace falx::test
