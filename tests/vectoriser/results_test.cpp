// Cases that the random kernels do not reach.
#include "harness/process.hpp"
#include "vectoriser/on_cpu.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <span>
#include <utility>

#include <sys/mman.h>
#include <unistd.h>

namespace falx::test {
namespace {

class vector_results : public on_cpu {};

TEST_F(vector_results, maths_gives_the_same_bits_whether_or_not_lanes_share_its_argument) {
  constexpr std::size_t rows = 512;
  float* out = shared<float>(rows * 4);
  std::vector<float> first;
  for (const char* plan : {"lanes=4", "lanes=16 lanes-span-rows"}) {
    const scoped_variable forced("FALX_PLAN", plan);
    sycl::queue(sycl::context(queue.get_device()), queue.get_device())
        .parallel_for(sycl::nd_range<2>({rows, 4}, {4, 4}),
                      [=](sycl::nd_item<2> item) {
                        out[item.get_global_linear_id()] =
                            sycl::tan(0.37F * float(item.get_global_id(0)));
                      })
        .wait();
    if (first.empty()) first.assign(out, out + rows * 4);
  }
  EXPECT_TRUE(std::ranges::equal(first, std::span(out, rows * 4)));
}

TEST_F(vector_results, each_kind_of_update_reaches_its_array_from_a_threads_own_copy) {
  using counter = sycl::atomic_ref<long, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  constexpr long count = 100'000;
  const auto expect = [&](long start, auto update, auto on_host) {
    long* const array = shared<long>(count);
    std::fill_n(array, count, start);
    std::vector<long> right(count, start);
    // Most updates are near the array's start, and the captured pointer is not aligned.
    const auto place = [](long item) { return 1 + (item % 10 == 0 ? item / 2 : item % 7); };
    queue
        .parallel_for(count,
                      [=, bytes = reinterpret_cast<char*>(array) + 3](sycl::id<1> item) {
                        update(counter(*reinterpret_cast<long*>(bytes + 8 * place(item) - 3)),
                               long(item) - 500);
                      })
        .wait();
    for (long item = 0; item < count; ++item)
      right[place(item)] = on_host(right[place(item)], item - 500);
    EXPECT_TRUE(std::ranges::equal(right, std::span(array, count)));
  };
  expect(9, [](counter to, long value) { to.fetch_sub(value); }, std::minus());
  expect(-1, [](counter to, long value) { to.fetch_and(value); }, std::bit_and());
  expect(6, [](counter to, long value) { to.fetch_or(value); }, std::bit_or());
  expect(6, [](counter to, long value) { to.fetch_xor(value); }, std::bit_xor());
  expect(4000, [](counter to, long value) { to.fetch_min(value); }, std::ranges::min);
  expect(-400, [](counter to, long value) { to.fetch_max(value); }, std::ranges::max);
}

// C++ leaves it undefined, but image code counts on what the host's code does.
TEST_F(vector_results, a_float_that_is_too_large_for_a_byte_wraps) {
  auto* out = shared<unsigned char>(64);
  float* in = shared<float>(64);
  for (int index = 0; index < 64; ++index) in[index] = 240.5F + float(index);
  queue.parallel_for(64, [=](sycl::id<1> i) { out[i] = static_cast<unsigned char>(in[i]); }).wait();
  for (int index = 0; index < 64; ++index) EXPECT_EQ(out[index], (240 + index) % 256);
}

TEST_F(vector_results, neighbouring_floats_get_every_atomic_addition_and_no_other) {
  const auto expect = [&]<class Real>(Real* sums) {
    constexpr int width = 61, rows = 3000;
    std::fill_n(sums, width + 9, Real(-0.0));
    std::vector<Real> right(sums, sums + width + 9);
    const auto visit = [](int row, int column, const auto& add) {
      if (column % 7 != 3) add(row % 2 * 7 + column + 1, Real(column));
      if (column % 7 != 3 && row % 3 == 0) add(std::min(column, 50) + 1, Real(1));
    };
    queue
        .parallel_for(
            sycl::range<2>(rows, width),
            [=](sycl::id<2> at) {
              visit(at[0], at[1], [&](int place, Real term) {
                sycl::atomic_ref<Real, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                    sums[place]) += term;
              });
            })
        .wait();
    for (int item = 0; item < rows * width; ++item)
      visit(item / width, item % width, [&](int place, Real term) { right[place] += term; });
    EXPECT_EQ(std::memcmp(sums, right.data(), right.size() * sizeof(Real)), 0);
  };
  const scoped_variable lanes("FALX_CPU_LANES", "16");
  expect(shared<float>(100));
  expect(shared<double>(100));
}

TEST_F(vector_results, products_of_bytes_keep_their_signs) {
  const auto dot = [](auto left, auto right, unsigned one, unsigned other) {
    int sum = 7;
    for (int shift = 0; shift < 32; shift += 8)
      sum += decltype(left)(one >> shift) * decltype(right)(other >> shift);
    return sum;
  };
  const auto all = [=](unsigned one, unsigned other) {
    constexpr std::int8_t with_sign = 0;
    constexpr std::uint8_t without = 0;
    return std::array{dot(with_sign, with_sign, one, other),
                      dot(with_sign, without, ~one, other * 3),
                      dot(without, without, one * 5, ~other)};
  };
  auto* out = shared<std::array<int, 3>>(200);
  unsigned* in = shared<unsigned>(201);
  for (unsigned index = 0; index < 201; ++index)
    in[index] = index < 9 ? 0x80808080 : index * 0x9e3779b9;
  queue.parallel_for(200, [=](sycl::id<1> i) { out[i] = all(in[i], in[i + 1]); }).wait();
  for (int index = 0; index < 200; ++index) EXPECT_EQ(out[index], all(in[index], in[index + 1]));
}

TEST_F(vector_results, a_warp_that_shares_volatile_local_memory_stays_in_step) {
  int* out = shared<int>();
  queue
      .submit([&](sycl::handler& handler) {
        const sycl::local_accessor<int> slots(64, handler);
        handler.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
          const int self = item.get_local_id(0);
          volatile int* const sums = &slots[0];
          sums[self] = self;
          sycl::group_barrier(item.get_group());
          for (int step = 32; self < 32 && step > 0; step /= 2)
            sums[self] = sums[self] + sums[self + step];
          if (self == 0) *out = sums[0];
        });
      })
      .wait();
  EXPECT_EQ(*out, 63 * 32);
}

TEST_F(vector_results, a_masked_load_stays_before_a_store_to_its_place) {
  constexpr int count = 256;
  int* taken = shared<int>(count);
  int* stock = shared<int>(count);
  const auto take = [=](int index) {
    int own = taken[index];
    if (own % 3 != 0) own = std::exchange(stock[index], 0);
    taken[index] = own;
  };
  // LLVM's loop vectoriser takes the second.
  for (const bool in_a_loop : {false, true}) {
    for (int index = 0; index < count; ++index) stock[index] = 1000 + (taken[index] = index);
    if (in_a_loop)
      queue
          .single_task([=] {
            for (int index = 0; index < count; ++index) take(index);
          })
          .wait();
    else
      queue.parallel_for(count, [=](sycl::id<1> index) { take(index); }).wait();
    for (int index = 0; index < count; ++index)
      ASSERT_EQ(taken[index], index % 3 != 0 ? 1000 + index : index) << in_a_loop;
  }
}

TEST_F(vector_results, ranges_of_irregular_sizes) {
  int* visits = shared<int>(4000);
  for (const sycl::range<3> extent :
       {sycl::range<3>(7, 5, 1), {2, 9, 3}, {3, 2, 17}, {5, 3, 131}}) {
    std::fill_n(visits, 4000, 0);
    queue.parallel_for(extent, [=](sycl::item<3> item) { ++visits[item.get_linear_id()]; }).wait();
    EXPECT_EQ(std::count(visits, visits + extent.size(), 1), extent.size());
    EXPECT_EQ(std::count(visits, visits + 4000, 0), 4000 - extent.size());
  }
}

TEST_F(vector_results, idle_lanes_touch_no_memory) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  auto* pages =
      static_cast<char*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
  int* words = reinterpret_cast<int*>(pages + page);
  const int count = page / sizeof(int);
  queue.parallel_for(count + 10, [=](sycl::id<1> id) {
    const int i = int(id) - 5;
    if (i >= 0 && i < count) words[count - 1 - i] = i;
  });
  // The last lane's field ends the page, and its struct would not.
  int* out = shared<int>(64);
  const int* fields = words + count - (63 * 3 + 1);
  queue.parallel_for(64, [=](sycl::id<1> i) { out[i] = fields[3 * i] * 2 + 1; }).wait();
  for (int i = 0; i < 64; ++i) EXPECT_EQ(out[i], (63 - i) * 6 + 1);
  munmap(pages, 3 * page);
}

TEST_F(vector_results, byte_tables_are_read_only_within_their_pages) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  auto* pages = static_cast<std::uint8_t*>(
      mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages, 2 * page, PROT_READ | PROT_WRITE), 0);
  for (std::size_t i = 0; i < 2 * page; ++i) pages[i] = i * 167 + i / 7;
  constexpr std::size_t count = 1001;
  auto *const in = shared<std::uint8_t>(count), *const out = shared<std::uint8_t>(count);
  // Whole tables within a page and across two, and one that ends with its memory.
  for (const auto& [offset, size] : {std::pair<std::size_t, unsigned>(3, 256),
                                     {page - 100, 256},
                                     {2 * page - 256, 256},
                                     {2 * page - 10, 10}}) {
    const std::uint8_t* const table = pages + offset;
    for (std::size_t i = 0; i < count; ++i) in[i] = i * 37 % size;
    const auto entry = [=](std::size_t i) -> std::uint8_t {
      return in[i] % 3 != 0 ? table[in[i]] + 2 * table[in[i] >> 1] : table[in[i] >> 5];
    };
    queue.parallel_for(count, [=](std::size_t i) { out[i] = entry(i); }).wait();
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(out[i], entry(i)) << offset << ' ' << i;
  }
  munmap(pages, 3 * page);
}

// SYCL does not allow this, but GPUs do, and ported programs rely on it.
TEST_F(vector_results, a_barrier_does_not_wait_for_work_items_that_have_ended) {
  int* out = shared<int>(64);
  const int count = 45;
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> tile(64, commands);
        commands.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
          const int i = item.get_local_id(0);
          if (i >= count) return;
          tile[i] = i * i;
          sycl::group_barrier(item.get_group());
          out[i] = tile[count - 1 - i];
        });
      })
      .wait();
  for (int i = 0; i < 64; ++i) EXPECT_EQ(out[i], i < count ? (44 - i) * (44 - i) : 0);
}

TEST_F(vector_results, a_tiled_product_is_right_with_its_rows_interleaved) {
  constexpr int tile = 16;
  const int n = 48;
  float* in = shared<float>(n * n);
  float* out = shared<float>(n * n);
  for (int i = 0; i < n * n; ++i) in[i] = float(i * 7 % 13);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<float, 3> tiles({2, tile, tile}, commands);
        commands.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
          const int y = item.get_local_id(0);
          const int x = item.get_local_id(1);
          float sum = 0;
          for (int first = 0; first < n; first += tile) {
            tiles[0][y][x] = in[item.get_global_id(0) * n + first + x];
            tiles[1][y][x] = in[(first + y) * n + item.get_global_id(1)];
            sycl::group_barrier(item.get_group());
            for (int k = 0; k < tile; ++k) sum += tiles[0][y][k] * tiles[1][k][x];
            sycl::group_barrier(item.get_group());
          }
          out[item.get_global_linear_id()] = sum;
        });
      })
      .wait();
  for (int i = 0; i < n * n; ++i) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[i / n * n + k] * in[k * n + i % n];
    ASSERT_EQ(out[i], sum) << i;
  }
}

TEST_F(vector_results, integer_division_is_exact_at_the_limits) {
  const long edges[] = {1,
                        -2,
                        3,
                        7,
                        65537,
                        INT_MAX,
                        INT_MAX - 1,
                        INT_MIN,
                        -INT_MAX,
                        UINT_MAX - 2,
                        LONG_MAX - 1,
                        -(1L << 53) - 3};
  constexpr std::size_t count = std::size(edges);
  long* in = shared<long>(count);
  std::ranges::copy(edges, in);
  const auto mix = [](long a, long b) {
    return static_cast<unsigned long>(a / b) + static_cast<unsigned long>(int(a) / int(b)) * 3 +
           5UL * (unsigned(a) % unsigned(b)) + 7UL * (unsigned(a) / unsigned(b)) +
           9UL * (int(a) % int(b));
  };
  auto* out = shared<unsigned long>(count * count);
  queue
      .parallel_for(count * count,
                    [=](sycl::id<1> i) { out[i] = mix(in[i / count], in[i % count]); })
      .wait();
  for (std::size_t i = 0; i < count * count; ++i)
    EXPECT_EQ(out[i], mix(in[i / count], in[i % count])) << i;
}

TEST_F(vector_results, a_loop_may_carry_an_index_that_wraps_between_lanes) {
  unsigned char* table = shared<unsigned char>(1000);
  for (int i = 0; i < 1000; ++i) table[i] = i * 7;
  const auto walk = [=](std::size_t id) {
    int sum = 0;
    for (const unsigned char *at = table + std::uint8_t(id + 230), *end = table + 900; at < end;
         at += table[1])
      sum += *at;
    return sum;
  };
  int* out = shared<int>(100);
  queue.parallel_for(100, [=](sycl::id<1> i) { out[i] = walk(i); }).wait();
  for (std::size_t i = 0; i < 100; ++i) EXPECT_EQ(out[i], walk(i)) << i;
}

TEST_F(vector_results, library_maths_serves_vectors_narrower_than_its_own) {
  const scoped_variable lanes("FALX_CPU_LANES", "4");
  float* angles = shared<float>(10);
  queue.parallel_for(10, [=](sycl::id<1> i) { angles[i] = sycl::atan(float(i)); }).wait();
  for (int i = 0; i < 10; ++i) EXPECT_FLOAT_EQ(angles[i], std::atan(float(i)));
}

TEST_F(vector_results, a_pointer_that_may_point_anywhere_knows_its_address_space) {
  int* out = shared<int>(48);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> tile(48, commands);
        commands.parallel_for(sycl::nd_range<1>(48, 48), [=](sycl::nd_item<1> item) {
          using enum sycl::access::address_space;
          constexpr auto plain = sycl::access::decorated::no;
          const int i = item.get_local_id(0);
          int own = 0;
          int* const places[] = {out, &tile[i], &own};
          sycl::group_barrier(item.get_group());
          int* const place = places[i % 3];
          out[i] = (sycl::address_space_cast<global_space, plain>(place).get() != nullptr) +
                   2 * (sycl::address_space_cast<local_space, plain>(place).get() != nullptr) +
                   4 * (sycl::address_space_cast<private_space, plain>(place).get() != nullptr);
        });
      })
      .wait();
  for (int i = 0; i < 48; ++i) EXPECT_EQ(out[i], 1 << i % 3) << i;
}

} // namespace
} // namespace falx::test
