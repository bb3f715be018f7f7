#include "harness/every_device.hpp"
#include "kernel_api/shared_array.hpp"

namespace {

namespace oneapi = sycl::ext::oneapi;
using falx::test::shared_array;
using falx::test::tabulate;
using oneapi::bfloat16;

constexpr std::uint16_t bits_of(bfloat16 value) { return sycl::bit_cast<std::uint16_t>(value); }

static_assert(bits_of(0x1.01p0F) == 0x3f80 && bits_of(0x1.03p0F) == 0x3f82, "ties go to even");
static_assert(bits_of(0x1.010002p0F) == 0x3f81);
static_assert(bits_of(std::numeric_limits<float>::max()) == 0x7f80);
static_assert(bits_of(sycl::bit_cast<float>(0x7f80'0001)) == 0x7fc0, "a NaN stays one");
static_assert(bits_of(std::numeric_limits<bfloat16>::max()) == 0x7f7f);
// A function of the user's is not hidden by one of the same name with fewer parameters.
template <class T> char fma(T, T, T, T);
using bfloat16_pair = sycl::marray<bfloat16, 2>;
static_assert(sizeof fma(bfloat16_pair(), bfloat16_pair(), bfloat16_pair(), bfloat16_pair()) == 1);
template <class To, class From> To bit_cast(const From&);
static_assert(sizeof bit_cast<short>(sycl::half()) == 2);
static_assert(std::is_convertible_v<sycl::ext::intel::device_ptr<int>, int*>);
static_assert(bfloat16(256) + 1 == 256 && 2.0 * bfloat16(sycl::half(3)) == 6);
static_assert(sycl::half(bfloat16(1.5F)) == 1.5F && int(bfloat16(3)) == 3 && !bfloat16(0));
static_assert(std::is_same_v<oneapi::plus<>, sycl::plus<>>);

TEST(sub_group_mask, acts_as_a_set_of_bits) {
  oneapi::sub_group_mask mask(0b1011'0000);
  EXPECT_EQ(mask.count(), 3U);
  mask.reset_high();
  mask[0] = true;
  EXPECT_EQ(mask, 0b0011'0001);
  mask.insert_bits(std::int8_t{-1}, 60);
  EXPECT_EQ(mask >> 58, 0b111100);
  EXPECT_TRUE((mask << 64).none() && (mask | ~mask).all());
  sycl::marray<std::uint8_t, 2> bytes;
  mask.extract_bits(bytes, 56);
  EXPECT_EQ(oneapi::sub_group_mask(bytes), 0xf0);
  EXPECT_EQ(oneapi::sub_group_mask().find_low(), mask.size());
}

TEST(dot_acc, takes_each_sign_from_its_operand) {
  EXPECT_EQ(oneapi::dot_acc(0x0000'02ff, 0x0000'03ffU, 1000), 1000 + 6 - 255);
}

FALX_DEVICE_SUITE(extensions);

TEST_P(extensions, each_group_local_memory_is_an_object_of_its_own) {
  const shared_array<int> array(queue, 120);
  queue.parallel_for(sycl::nd_range(120, 40), [out = array.data()](sycl::nd_item<1> item) {
    const auto g = oneapi::this_work_item::get_work_group<1>();
    auto& first = *oneapi::group_local_memory_for_overwrite<int[40]>(g);
    auto& second = *oneapi::group_local_memory_for_overwrite<int[40]>(g);
    const auto& zeros = *oneapi::group_local_memory<int[3][30]>(g);
    const auto& made = *oneapi::group_local_memory<std::pair<int, int>>(g, 1000, 2000);
    const int own = item.get_local_id(0);
    first[own] = own;
    second[own] = oneapi::this_work_item::get_nd_item<1>().get_global_id(0);
    sycl::group_barrier(g);
    out[item.get_global_id(0)] =
        first[39 - own] + second[39 - own] + zeros[2][own % 30] + made.second;
  });
  EXPECT_EQ(array.result(),
            tabulate(120, [](int i) { return 2000 + i / 40 * 40 + 2 * (39 - i % 40); }));
}

TEST_P(extensions, a_ballot_has_the_votes_of_the_lanes_that_exist) {
  const shared_array<int> array(queue, 37);
  queue.parallel_for(sycl::nd_range(37, 37), [out = array.data()](sycl::nd_item<1> item) {
    const sycl::sub_group g = oneapi::this_work_item::get_sub_group();
    const auto thirds = oneapi::group_ballot(g, g.get_local_linear_id() % 3 == 0);
    const unsigned lanes = g.get_local_linear_range();
    out[item.get_global_id(0)] = 100 * (thirds.count() == (lanes + 2) / 3) +
                                 10 * (oneapi::group_ballot(g).find_high() == lanes - 1) +
                                 (thirds.size() == g.get_max_local_range()[0]);
  });
  EXPECT_EQ(array.result(), std::vector(37, 111));
}

TEST_P(extensions, bfloat16_rounds_once_in_kernels) {
  const shared_array<bfloat16> array(queue, 4, 0x1.1p0F);
  bfloat16* const out = array.data();
  queue.parallel_for(sycl::range(8), sycl::reduction(out + 3, sycl::maximum<>()),
                     [=](int i, auto& highest) {
                       highest.combine(bfloat16(i));
                       if (i != 0) return;
                       // The product lies halfway between two values, and the addend breaks the
                       // tie.
                       out[0] = oneapi::fma(out[0], out[0], bfloat16(0x1p-60F));
                       out[1] *= out[1];
                       const sycl::marray<bfloat16, 2> pair(out[2], bfloat16(9));
                       out[2] = oneapi::experimental::sqrt(pair + pair - pair)[1];
                     });
  EXPECT_EQ(array.result(), (std::vector<bfloat16>{0x1.22p0F, 0x1.2p0F, 3, 7}));
}

} // namespace
