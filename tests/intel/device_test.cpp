// What Intel's driver accepts while it plays an Iris Xe. No kernel runs, so none has a result.
#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <algorithm>
#include <complex>
#include <fstream>

namespace falx::test {
namespace {

class iris_xe : public testing::Test {
protected:
  void SetUp() override {
    if (sycl::device::get_devices().empty()) GTEST_SKIP() << "this back end is not built";
    queue.emplace(sycl::property::queue::in_order());
    device = queue->get_device();
    ASSERT_FALSE(device->has(sycl::aspect::fp64));
    data = sycl::malloc_device<float>(1 << 20, *queue);
  }

  void TearDown() override {
    if (!queue) return;
    EXPECT_NO_THROW(queue->wait_and_throw());
    sycl::free(data, *queue);
  }

  std::optional<sycl::queue> queue;
  std::optional<sycl::device> device;
  float* data = nullptr;
};

TEST_F(iris_xe, refuses_doubles) {
  EXPECT_SYCL_ERROR(queue->single_task([x = data] { *x = static_cast<float>(*x * 0.1); }),
                    kernel_not_supported, "fp64");
}

TEST_F(iris_xe, prints_floats_and_halves) {
  EXPECT_NO_THROW(queue->submit([&](sycl::handler& group) {
    const sycl::stream out(1024, 256, group);
    group.single_task([=, x = data] {
      out << "a " << x[0] << " b " << x[1] << " c " << sycl::half(x[2]) << " d " << x[3] << " e "
          << x[4] << " f " << x[5] << sycl::endl;
      sycl::ext::oneapi::experimental::printf("%f %g %f\n", x[0], sycl::half(x[1]), 1.5F);
    });
  }));
}

// clang-format off
#define FALX_OF_ONE(X) X(acos) X(acosh) X(acospi) X(asin) X(asinh) X(asinpi) X(atan) X(atanh) \
  X(atanpi) X(cbrt) X(ceil) X(cos) X(cosh) X(cospi) X(erfc) X(erf) X(exp) X(exp2) X(exp10) X(expm1) \
  X(fabs) X(floor) X(ilogb) X(lgamma) X(log) X(log2) X(log10) X(log1p) X(logb) X(rint) X(round) \
  X(rsqrt) X(sin) X(sinh) X(sinpi) X(sqrt) X(tan) X(tanh) X(tanpi) X(tgamma) X(trunc) X(degrees) \
  X(radians) X(sign) X(isfinite) X(isinf) X(isnan) X(isnormal) X(signbit)
#define FALX_OF_TWO(X) X(atan2) X(atan2pi) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) \
  X(maxmag) X(minmag) X(nextafter) X(pow) X(powr) X(remainder) X(max) X(min) X(step)
#define FALX_OF_THREE(X) X(fma) X(mad) X(clamp) X(mix) X(smoothstep)
#define FALX_QUICK(X) X(cos) X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(recip) X(rsqrt) \
  X(sin) X(sqrt) X(tan)
// clang-format on

template <class T> void call_all_maths(T* x) {
  T* out = x + 3;
#define FALX_CALL(name) *out++ = sycl::name(x[0]);
  FALX_OF_ONE(FALX_CALL)
#undef FALX_CALL
#define FALX_CALL(name) *out++ = sycl::name(x[0], x[1]);
  FALX_OF_TWO(FALX_CALL)
#undef FALX_CALL
#define FALX_CALL(name) *out++ = sycl::name(x[0], x[1], x[2]);
  FALX_OF_THREE(FALX_CALL)
#undef FALX_CALL
  int whole = static_cast<int>(x[1]);
  for (const T value :
       {sycl::ldexp(x[0], whole), sycl::pown(x[0], whole), sycl::rootn(x[0], whole),
        sycl::fract(x[0], x + 1), sycl::modf(x[0], x + 2), sycl::sincos(x[0], x + 3),
        sycl::frexp(x[0], &whole), sycl::lgamma_r(x[0], &whole), sycl::remquo(x[0], x[1], &whole)})
    *out++ = value;
  *out = whole;
}

#define FALX_CALL(name) *out++ = sycl::native::name(x[0]) + sycl::half_precision::name(x[1]);

TEST_F(iris_xe, has_all_maths_for_floats_and_halves) {
  EXPECT_NO_THROW(queue->single_task([x = data] { call_all_maths(x); }));
  EXPECT_NO_THROW(
      queue->single_task([x = data] { call_all_maths(reinterpret_cast<sycl::half*>(x)); }));
  EXPECT_NO_THROW(queue->single_task([x = data] {
    float* out = x + 8;
    FALX_QUICK(FALX_CALL)
    const sycl::float4 a(x[0], x[1], x[2], x[3]), b(x[4], x[5], x[6], x[7]);
    *out++ = sycl::length(a) + sycl::distance(a, b) + sycl::fast_length(a) +
             sycl::fast_distance(a, b) + sycl::dot(sycl::normalize(a), sycl::fast_normalize(b)) +
             sycl::cross(a, b).x();
    const auto longs = a.convert<std::int64_t, sycl::rounding_mode::rtp>();
    *out++ = longs.convert<float, sycl::rounding_mode::rtz>().x() +
             b.convert<sycl::half, sycl::rounding_mode::rtn>().x() +
             sycl::ext::oneapi::bfloat16(x[0]);
    const std::complex<float> z(x[0], x[1]), w(x[2], x[3]);
    *out = std::abs(z * w / (z + w) + std::exp(z) + std::sqrt(w) + std::log(z) + std::pow(z, w));
  }));
}

TEST_F(iris_xe, takes_atomics_on_floats) {
  EXPECT_NO_THROW(queue->parallel_for(256, [x = data](sycl::id<1> i) {
    const sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device> all(*x);
    x[i + 1] = all.fetch_add(1) + all.fetch_min(x[i + 1]) + all.fetch_max(2);
  }));
}

TEST_F(iris_xe, takes_pointers_that_lie_in_no_allocation) {
  const int on_stack = 0;
  EXPECT_NO_THROW(queue->parallel_for(
      256, [before = data - 1, inside = data + 7, foreign = &on_stack](sycl::id<1> i) {
        before[i + 1] = foreign ? inside[i + 512] : 0;
      }));
}

TEST_F(iris_xe, describes_its_execution_units) {
  namespace intel = sycl::ext::intel::info::device;
  EXPECT_EQ(device->get_info<intel::gpu_eu_count>(), 96);
  EXPECT_EQ(device->get_info<intel::gpu_slices>() *
                device->get_info<intel::gpu_subslices_per_slice>() *
                device->get_info<intel::gpu_eu_count_per_subslice>(),
            96);
  EXPECT_EQ(device->get_info<intel::gpu_hw_threads_per_eu>(), 7);
}

TEST_F(iris_xe, allocates_more_than_four_gibibytes) {
  constexpr std::size_t bytes = (std::size_t{4} << 30) + 4096;
  if (device->get_info<sycl::info::device::global_mem_size>() < 2 * bytes)
    GTEST_SKIP() << "this machine has too little memory";
  ASSERT_LT(device->get_info<sycl::info::device::max_mem_alloc_size>(), bytes);
  void* memory = sycl::malloc_device(bytes, *queue);
  EXPECT_NE(memory, nullptr);
  sycl::free(memory, *queue);
}

TEST_F(iris_xe, leaves_its_native_binary_in_the_cache) {
  const scratch_folder cache;
  for (const char* action : {"compiled", "loaded"}) {
    const outcome result =
        run({prefix() / "tests/bin/intel_device_test", "--gtest_filter=*takes_atomics*"},
            {"FALX_CACHE_DIR=" + cache.path().string(), "FALX_LOG=jit,cache"});
    EXPECT_EQ(result.status, 0) << result.output;
    EXPECT_PRED2(contains, result.output, action);
  }
  // The driver's binaries are ELF files.
  const auto holds_binary = [](const std::filesystem::path& entry) {
    std::ifstream file(entry, std::ios::binary);
    return is_regular_file(entry) &&
           contains(std::string(std::istreambuf_iterator<char>(file), {}), "\177ELF");
  };
  EXPECT_TRUE(std::ranges::any_of(std::filesystem::recursive_directory_iterator(cache.path()),
                                  holds_binary));
}

} // namespace
} // namespace falx::test
