// Each routine is compared with its definition, on small integers, whose sums are exact.
#include "harness/every_device.hpp"

#include <oneapi/mkl.hpp>

namespace {

namespace mkl = oneapi::mkl;
using mkl::transpose;
using number = std::complex<float>;
using definition = std::function<number(int, int)>;

constexpr int order = 4;
constexpr int leading = 6;
constexpr number alpha(2, 1);
constexpr number beta(-1, 3);

definition arbitrary(int seed) {
  return [=](int i, int j) {
    return number(float((i * 3 + j * 5 + seed) % 7 - 3), float((i + j * j + 2 * seed) % 5 - 2));
  };
}
definition hermitian(int seed) {
  return [any = arbitrary(seed)](int i, int j) { return any(i, j) + std::conj(any(j, i)); };
}
definition turned(const definition& a, transpose how) {
  return [=](int i, int j) {
    return how == transpose::N ? a(i, j) : how == transpose::T ? a(j, i) : std::conj(a(j, i));
  };
}
/// Zero but for so many diagonals below and above the main one.
definition banded(const definition& a, int below, int above) {
  return [=](int i, int j) { return i - j <= below && j - i <= above ? a(i, j) : 0; };
}
definition product(number scale, const definition& a, const definition& b, int depth = order) {
  return [=](int i, int j) {
    number sum = 0;
    for (int k = 0; k < depth; ++k) sum += a(i, k) * b(k, j);
    return scale * sum;
  };
}
definition plus(const definition& a, number scale, const definition& b) {
  return [=](int i, int j) { return a(i, j) + scale * b(i, j); };
}

#define BLAS(name, ...)                                                                            \
  (is_row_major ? mkl::blas::row_major::name(queue, __VA_ARGS__)                                   \
                : mkl::blas::column_major::name(queue, __VA_ARGS__))                               \
      .wait_and_throw()

class blas : public falx::test::on_device {
protected:
  void SetUp() override {
    if (const char* obstacle =
            falx::maths::obstacle_to(falx::maths::library_kind::blas, device.get_backend()))
      GTEST_SKIP() << obstacle;
  }

  /// Where element (i, j) lies, or -1 if it is not stored.
  using placement = std::function<int(int, int)>;
  placement dense(int rows = order, int columns = order) const {
    return [=, this](int i, int j) {
      return i >= rows || j >= columns ? -1 : is_row_major ? i * leading + j : j * leading + i;
    };
  }
  static placement vector(int length = order) {
    return [=](int i, int j) { return j == 0 && i < length ? 2 * i : -1; };
  }
  placement upper() const {
    return [this](int i, int j) { return i <= j ? dense()(i, j) : -1; };
  }
  placement band(int below, int above) const {
    return [=, this](int i, int j) {
      return i - j > below || j - i > above ? -1
             : is_row_major                 ? i * leading + below + j - i
                                            : j * leading + above + i - j;
    };
  }
  placement packed_upper() const {
    return [this](int i, int j) {
      return i > j ? -1 : is_row_major ? i * (2 * order - i - 1) / 2 + j : j * (j + 1) / 2 + i;
    };
  }

  number* store(const definition& values, const placement& at) {
    auto* data = shared<number>(order * leading);
    for (int cell = 0; cell < order * order; ++cell)
      if (const int place = at(cell / order, cell % order); place >= 0)
        data[place] = values(cell / order, cell % order);
    return data;
  }
  void expect(const char* routine, const number* data, const definition& values,
              const placement& at) {
    const number* wanted = store(values, at);
    EXPECT_EQ(std::vector(data, data + order * leading),
              std::vector(wanted, wanted + order * leading))
        << routine << (is_row_major ? " by rows" : " by columns");
  }

  bool is_row_major = false;
  const definition a = arbitrary(1), b = arbitrary(2), c = arbitrary(3), h = hermitian(4);
};
INSTANTIATE_TEST_SUITE_P(on, blas,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

TEST_P(blas, multiplies_vectors_by_each_kind_of_matrix) {
  for (const bool by_rows : {false, true}) {
    is_row_major = by_rows;
    const number* x = store(b, vector());
    number* y = nullptr;
    const auto fresh = [&](int length = order) { return y = store(c, vector(length)); };
    const auto expect_product = [&](const char* routine, const definition& by) {
      expect(routine, y, plus(product(alpha, by, b), beta, c), vector());
    };
    for (const transpose how : {transpose::N, transpose::T, transpose::C}) {
      const int length = how == transpose::N ? 3 : order;
      fresh(length);
      BLAS(gemv, how, 3, order, alpha, store(a, dense(3)), leading, x, 2, beta, y, 2);
      expect("gemv", y, plus(product(alpha, turned(a, how), b, order + 3 - length), beta, c),
             vector(length));
      fresh();
      BLAS(gbmv, how, order, order, 1, 2, alpha, store(a, band(1, 2)), leading, x, 2, beta, y, 2);
      expect_product("gbmv", turned(banded(a, 1, 2), how));
      fresh();
      BLAS(tpmv, mkl::uplo::U, how, mkl::diag::N, order, store(a, packed_upper()), y, 2);
      expect("tpmv", y, product(1, turned(banded(a, 0, order), how), c), vector());
      fresh();
      BLAS(trmv, mkl::uplo::U, how, mkl::diag::U, order, store(banded(a, 0, 1), dense()), leading,
           y, 2);
      BLAS(tbsv, mkl::uplo::U, how, mkl::diag::U, order, 1, store(a, band(0, 1)), leading, y, 2);
      expect("trmv, then tbsv", y, c, vector());
    }
    BLAS(hemv, mkl::uplo::U, order, alpha, store(h, upper()), leading, x, 2, beta, fresh(), 2);
    expect_product("hemv", h);
    BLAS(hbmv, mkl::uplo::U, order, 1, alpha, store(h, band(0, 1)), leading, x, 2, beta, fresh(),
         2);
    expect_product("hbmv", banded(h, 1, 1));
    BLAS(hpmv, mkl::uplo::U, order, alpha, store(h, packed_upper()), x, 2, beta, fresh(), 2);
    expect_product("hpmv", h);
    expect("an input", x, b, vector());
  }
}

TEST_P(blas, updates_matrices) {
  const auto outer = [](number scale, const definition& x, const definition& y, int depth) {
    return product(scale, x, turned(y, transpose::C), depth);
  };
  for (const bool by_rows : {false, true}) {
    is_row_major = by_rows;
    const number* x = store(a, vector());
    const number* y = store(b, vector());
    const number* left = store(a, dense());
    const number* right = store(b, dense());
    number* out = nullptr;
    BLAS(gerc, 3, order, alpha, x, 2, y, 2, out = store(c, dense(3)), leading);
    expect("gerc", out, plus(c, 1, outer(alpha, a, b, 1)), dense(3));
    BLAS(her, mkl::uplo::U, order, 2, x, 2, out = store(h, upper()), leading);
    expect("her", out, plus(h, 1, outer(2, a, a, 1)), upper());
    BLAS(hpr2, mkl::uplo::U, order, alpha, x, 2, y, 2, out = store(h, packed_upper()));
    expect("hpr2", out,
           plus(plus(h, 1, outer(alpha, a, b, 1)), 1, outer(std::conj(alpha), b, a, 1)),
           packed_upper());
    BLAS(herk, mkl::uplo::U, transpose::N, order, 3, 2, left, leading, 3, out = store(h, upper()),
         leading);
    expect("herk", out, plus(outer(2, a, a, 3), 3, h), upper());
    BLAS(her2k, mkl::uplo::U, transpose::N, order, 3, alpha, left, leading, right, leading, 1,
         out = store(h, upper()), leading);
    expect("her2k", out,
           plus(plus(h, 1, outer(alpha, a, b, 3)), 1, outer(std::conj(alpha), b, a, 3)), upper());
    BLAS(gemm, transpose::C, transpose::N, 2, 3, order, alpha, left, leading, right, leading, beta,
         out = store(c, dense(2, 3)), leading);
    expect("gemm", out, plus(product(alpha, turned(a, transpose::C), b), beta, c), dense(2, 3));
    BLAS(hemm, mkl::side::R, mkl::uplo::U, 3, order, alpha, store(h, upper()), leading, right,
         leading, beta, out = store(c, dense(3)), leading);
    expect("hemm", out, plus(product(alpha, b, h), beta, c), dense(3));
    BLAS(trmm, mkl::side::L, mkl::uplo::U, transpose::C, mkl::diag::N, order, 3, alpha, left,
         leading, out = store(c, dense(order, 3)), leading);
    expect("trmm", out, product(alpha, turned(banded(a, 0, order), transpose::C), c),
           dense(order, 3));
  }
}

TEST_P(blas, reduces_vectors_in_buffers) {
  std::vector<number> values{{3, 4}, {0, -12}, {0, 0}};
  sycl::buffer<number> x(values), dot(1);
  sycl::buffer<float> norm(1);
  sycl::buffer<std::int64_t> index(1);
  mkl::blas::scal(queue, 3, 2, x, 1);
  mkl::blas::nrm2(queue, 3, x, 1, norm);
  mkl::blas::dotu(queue, 3, x, 1, x, 1, dot);
  mkl::blas::iamax(queue, 3, x, 1, index);
  EXPECT_FLOAT_EQ(sycl::host_accessor(norm)[0], 26);
  EXPECT_EQ(sycl::host_accessor(dot)[0], number(-604, 96));
  EXPECT_EQ(sycl::host_accessor(index)[0], 1);
}

template <class T, class Sum>
void check_batches(sycl::queue& queue, T* factors, Sum* sums, const T** inputs, Sum** outputs) {
  // Three products of 4 by 4 matrices, whose elements are all 1, 2 and 3.
  for (int i = 0; i < 48; ++i) factors[i] = float(1 + (i >> 4));
  for (int i = 0; i < 3; ++i) inputs[i] = factors + 16 * (2 - i), outputs[i] = sums + 16 * i;
  const transpose how[] = {transpose::T, transpose::N};
  const std::int64_t four[] = {4, 4}, sizes[] = {1, 2};
  const float one[] = {1, 1};
  const sycl::event first = mkl::blas::gemm_batch(queue, transpose::T, transpose::N, 4, 4, 4, 1,
                                                  factors, 4, 16, factors, 4, 0, 0, sums, 4, 16, 3);
  mkl::blas::gemm_batch(queue, how, how, four, four, four, one, inputs, four, inputs, four, one,
                        outputs, four, 2, sizes, {first})
      .wait_and_throw();
  for (int i = 0; i < 48; ++i)
    ASSERT_EQ(int(sums[i]), 4 * (1 + i / 16) + 4 * (3 - i / 16) * (3 - i / 16));
}

TEST_P(blas, multiplies_batches_of_each_type) {
  const auto check = [&]<class T, class Sum>(T, Sum) {
    check_batches(queue, shared<T>(48), shared<Sum>(48), shared<const T*>(3), shared<Sum*>(3));
  };
  check(0.0, 0.0);
  check(sycl::half(), sycl::half());
  check(mkl::bfloat16(), 0.0F);
  check(std::int8_t(), 0);
}

TEST_P(blas, copies_adds_and_scales_matrices) {
  for (const bool by_rows : {false, true})
    for (const transpose how : {transpose::N, transpose::T, transpose::C}) {
      is_row_major = by_rows;
      const placement shape = how == transpose::N ? dense(3, order) : dense(order, 3);
      const definition scaled = [&](int i, int j) { return alpha * turned(a, how)(i, j); };
      number* out = shared<number>(order * leading);
      BLAS(omatcopy, how, 3, order, alpha, store(a, dense(3)), leading, out, leading);
      expect("omatcopy", out, scaled, shape);
      out = store(a, dense());
      BLAS(imatcopy, how, order, order, alpha, out, leading, leading);
      expect("imatcopy", out, scaled, dense());
      BLAS(omatadd, how, transpose::N, order, order, alpha, store(a, dense()), leading, beta,
           store(b, dense()), leading, out, leading);
      expect("omatadd", out, plus(scaled, beta, b), dense());
      out = store(c, dense());
      BLAS(gemmt, mkl::uplo::U, how, transpose::N, order, order, alpha, store(a, dense()), leading,
           store(b, dense()), leading, beta, out, leading);
      const definition whole = plus(product(alpha, turned(a, how), b), beta, c);
      expect("gemmt", out, [&](int i, int j) { return i <= j ? whole(i, j) : c(i, j); }, dense());
      BLAS(dgmm_batch, mkl::side::R, order, order, store(a, dense()), leading, 0,
           store(b, vector()), -2, 0, out, leading, 0, 1);
      expect("dgmm", out, [&](int i, int j) { return a(i, j) * b(order - 1 - j, 0); }, dense());
      out = store(c, vector());
      BLAS(axpby, order, alpha, store(b, vector()), 2, beta, out, 2);
      expect(
          "axpby", out, [&](int i, int j) { return alpha * b(i, j) + beta * c(i, j); }, vector());
    }
}

TEST_P(blas, takes_groups_of_pointers) {
  const std::int64_t size[] = {order, order}, lines[] = {leading, leading}, two[] = {2, 2},
                     counts[] = {1, 2};
  const transpose how[] = {transpose::N, transpose::C};
  const number alphas[] = {alpha, beta}, betas[] = {beta, alpha};
  for (const bool by_rows : {false, true}) {
    is_row_major = by_rows;
    const auto **matrices = shared<const number*>(3), **x = shared<const number*>(3);
    auto **y = shared<number*>(3), **copies = shared<number*>(3);
    for (int i = 0; i < 3; ++i) {
      matrices[i] = store(arbitrary(i), dense());
      x[i] = store(b, vector());
      y[i] = store(c, vector());
      copies[i] = shared<number>(order * leading);
    }
    BLAS(gemv_batch, how, size, size, alphas, matrices, lines, x, two, betas, y, two, 2, counts);
    BLAS(axpy_batch, size, alphas, x, two, y, two, 2, counts);
    BLAS(omatcopy_batch, how, size, size, alphas, matrices, lines, copies, lines, 2, counts);
    for (int i = 0; i < 3; ++i) {
      const int g = i != 0;
      const definition used = turned(arbitrary(i), how[g]);
      expect("gemv, then axpy", y[i],
             plus(plus(product(alphas[g], used, b), betas[g], c), alphas[g], b), vector());
      expect("omatcopy", copies[i], [&](int r, int s) { return alphas[g] * used(r, s); }, dense());
    }
  }
}

TEST_P(blas, sums_in_a_wider_type) {
  std::vector<float> big{0x1p24F, 1, -0x1p24F}, ones{1, 1, 1};
  sycl::buffer x(big), y(ones);
  sycl::buffer<float> narrow(1);
  sycl::buffer<double> wide(1);
  mkl::blas::sdsdot(queue, 3, 0.5F, x, 1, y, 1, narrow);
  mkl::blas::dot(queue, 2, x, 1, y, 1, wide);
  EXPECT_EQ(narrow.get_host_access()[0], 1.5F);
  EXPECT_EQ(wide.get_host_access()[0], 0x1p24 + 1);

  auto* left = shared<std::uint8_t>(4);
  auto* right = shared<std::int8_t>(4);
  auto *sums = shared<std::int32_t>(4), *bias = shared<std::int32_t>(2);
  std::ranges::copy(std::array{255, 1, 2, 3}, left);
  std::ranges::copy(std::array{-128, 4, 5, 6}, right);
  std::ranges::copy(std::array{10, 20}, bias);
  std::fill_n(sums, 4, 1000);
  is_row_major = true;
  BLAS(gemm_bias, transpose::N, transpose::N, mkl::offset::row, 2, 2, 2, 1, left, 2, 1, right, 2,
       -1, 2, sums, 2, bias);
  EXPECT_EQ(std::vector(sums, sums + 4),
            (std::vector{254 * -127 + 2010, 254 * 5 + 2020, -127 + 12 + 2010, 5 + 14 + 2020}));
}

TEST_P(blas, finds_a_modified_rotation) {
  auto *state = shared<double>(3), *param = shared<double>(5), *pair = shared<double>(2);
  std::ranges::copy(std::array{1, 1, 4}, state);
  std::ranges::copy(std::array{4, 2}, pair);
  BLAS(rotmg, state, state + 1, state + 2, 2, param);
  BLAS(rotm, 1, pair, 1, pair + 1, 1, param);
  EXPECT_EQ(pair[0], state[2]);
  EXPECT_EQ(pair[1], 0);
}

TEST_P(blas, records_into_a_graph) {
  auto* x = shared<float>(2);
  x[0] = 1;
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  const sycl::event added = mkl::blas::axpy(queue, 1, 5, x, 1, x + 1, 1);
  queue.single_task(added, [=] { ++x[0]; });
  graph.end_recording();
  const auto replayed = graph.finalize();
  for (int run = 0; run < 2; ++run) queue.ext_oneapi_graph(replayed).wait();
  EXPECT_EQ(x[1], 15);
}

TEST_P(blas, refuses_sizes_that_cannot_be_meant) {
  auto* x = shared<float>(16);
  EXPECT_THROW(mkl::blas::gemm(queue, transpose::N, transpose::N, 4, 2, 2, 1, x, 2, x, 2, 0, x, 4),
               mkl::invalid_argument);
  EXPECT_THROW(mkl::blas::scal(queue, -1, 2, x, 1), mkl::invalid_argument);
  EXPECT_THROW(mkl::blas::scal(queue, 1LL << 40, 2, x, 1), mkl::unimplemented);
}

} // namespace
