// BLAS's extensions and mixed precisions. This file is read in each layout's namespace, where
// `is_row_major` tells which that is. Arrays are USM pointers or buffers, and in a grouped batch
// lists of pointers.

template <class X, class Y, class T = blas_number<Y>>
sycl::event axpby(sycl::queue& queue, std::int64_t n, number alpha, X x, std::int64_t incx,
                  number beta, Y y, std::int64_t incy, const call_end& end = {}) {
  const kernel_call call("axpby", false, n, 1);
  return call.add(queue, end.earlier, value_of<T>(alpha), call.vector(x, incx), value_of<T>(beta),
                  call.vector(y, incy), call.vector(y, incy));
}

template <class X, class Y, class Result>
sycl::event sdsdot(sycl::queue& queue, std::int64_t n, float sb, X x, std::int64_t incx, Y y,
                   std::int64_t incy, Result result, const call_end& end = {}) {
  return dot_in_double(queue, "sdsdot", n, sb, x, incx, y, incy, result, end.earlier);
}

template <class X, class Y, class Result,
          std::enable_if_t<std::is_same_v<element_of<X>, float> &&
                               std::is_same_v<element_of<Result>, double>,
                           int> = 0>
sycl::event dot(sycl::queue& queue, std::int64_t n, X x, std::int64_t incx, Y y, std::int64_t incy,
                Result result, const call_end& end = {}) {
  return dot_in_double(queue, "dot", n, 0, x, incx, y, incy, result, end.earlier);
}

template <class D1, class D2, class X1, class Param>
sycl::event rotmg(sycl::queue& queue, D1 d1, D2 d2, X1 x1, element_of<D1> y1, Param param,
                  const call_end& end = {}) {
  return with_scratch<element_of<D1>>(
      queue, 1, end.earlier, [&](auto* stored, const events& ready) {
        return rotmg(queue, d1, d2, x1, stored, param, {queue.fill(stored, y1, 1, ready)});
      });
}

template <class A, class B, class T = blas_number<B>>
sycl::event omatcopy_batch(sycl::queue& queue, transpose trans, std::int64_t m, std::int64_t n,
                           number alpha, A a, std::int64_t lda, std::int64_t stride_a, B b,
                           std::int64_t ldb, std::int64_t stride_b, std::int64_t batch_size,
                           const call_end& end = {}) {
  const kernel_call call("omatcopy", is_row_major, pick(trans, m, n), pick(trans, n, m),
                         batch_size);
  return call.scale(queue, end.earlier, value_of<T>(alpha), call.matrix(a, lda, trans, stride_a),
                    call.matrix(b, ldb, transpose::nontrans, stride_b));
}

template <class A, class B>
sycl::event omatcopy(sycl::queue& queue, transpose trans, std::int64_t m, std::int64_t n,
                     number alpha, A a, std::int64_t lda, B b, std::int64_t ldb,
                     const call_end& end = {}) {
  return omatcopy_batch(queue, trans, m, n, alpha, a, lda, 0, b, ldb, 0, 1, end);
}

template <class A, class B, class T = blas_number<B>>
sycl::event omatcopy2(sycl::queue& queue, transpose trans, std::int64_t m, std::int64_t n,
                      number alpha, A a, std::int64_t lda, std::int64_t stridea, B b,
                      std::int64_t ldb, std::int64_t strideb, const call_end& end = {}) {
  const kernel_call call("omatcopy2", is_row_major, pick(trans, m, n), pick(trans, n, m));
  return call.scale(queue, end.earlier, value_of<T>(alpha), call.matrix(a, lda, trans, 0, stridea),
                    call.matrix(b, ldb, transpose::nontrans, 0, strideb));
}

template <class AB, class T = blas_number<AB>>
sycl::event imatcopy_batch(sycl::queue& queue, transpose trans, std::int64_t m, std::int64_t n,
                           number alpha, AB ab, std::int64_t lda, std::int64_t ldb,
                           std::int64_t stride, std::int64_t batch_size, const call_end& end = {}) {
  const kernel_call call("imatcopy", is_row_major, pick(trans, m, n), pick(trans, n, m),
                         batch_size);
  const auto from = call.matrix(ab, lda, trans, stride),
             to = call.matrix(ab, ldb, transpose::nontrans, stride);
  if (trans == transpose::nontrans && lda == ldb)
    return call.scale(queue, end.earlier, value_of<T>(alpha), from, to);
  return with_scratch<T>(
      queue, call.elements() * batch_size, end.earlier, [&](T* memory, const events& ready) {
        const auto aside = call.matrix(memory, call.packed(), transpose::nontrans, call.elements());
        const auto copy = [](auto p, auto i, auto j, const auto& a, const auto& b) {
          b.at(p, i, j) = a(p, i, j);
        };
        return call.for_each(queue, {call.scale(queue, ready, value_of<T>(alpha), from, aside)},
                             copy, aside, to);
      });
}

template <class AB>
sycl::event imatcopy(sycl::queue& queue, transpose trans, std::int64_t m, std::int64_t n,
                     number alpha, AB ab, std::int64_t lda, std::int64_t ldb,
                     const call_end& end = {}) {
  return imatcopy_batch(queue, trans, m, n, alpha, ab, lda, ldb, 0, 1, end);
}

template <class A, class B, class C, class T = blas_number<C>>
sycl::event omatadd_batch(sycl::queue& queue, transpose transa, transpose transb, std::int64_t m,
                          std::int64_t n, number alpha, A a, std::int64_t lda,
                          std::int64_t stride_a, number beta, B b, std::int64_t ldb,
                          std::int64_t stride_b, C c, std::int64_t ldc, std::int64_t stride_c,
                          std::int64_t batch_size, const call_end& end = {}) {
  const kernel_call call("omatadd", is_row_major, m, n, batch_size);
  return call.add(queue, end.earlier, value_of<T>(alpha), call.matrix(a, lda, transa, stride_a),
                  value_of<T>(beta), call.matrix(b, ldb, transb, stride_b),
                  call.matrix(c, ldc, transpose::nontrans, stride_c));
}

template <class A, class B, class C>
sycl::event omatadd(sycl::queue& queue, transpose transa, transpose transb, std::int64_t m,
                    std::int64_t n, number alpha, A a, std::int64_t lda, number beta, B b,
                    std::int64_t ldb, C c, std::int64_t ldc, const call_end& end = {}) {
  return omatadd_batch(queue, transa, transb, m, n, alpha, a, lda, 0, beta, b, ldb, 0, c, ldc, 0, 1,
                       end);
}

template <class A, class X, class C, class = blas_number<C>>
sycl::event dgmm_batch(sycl::queue& queue, side where, std::int64_t m, std::int64_t n, A a,
                       std::int64_t lda, std::int64_t stride_a, X x, std::int64_t incx,
                       std::int64_t stride_x, C c, std::int64_t ldc, std::int64_t stride_c,
                       std::int64_t batch_size, const call_end& end = {}) {
  const kernel_call call("dgmm_batch", is_row_major, m, n, batch_size);
  return call.for_each(
      queue, end.earlier,
      [](auto p, auto i, auto j, const auto& matrix, const auto& diagonal, const auto& out) {
        out.at(p, i, j) = matrix(p, i, j) * diagonal(p, i, j);
      },
      call.matrix(a, lda, transpose::nontrans, stride_a),
      call.vector(x, incx, where == side::right, stride_x),
      call.matrix(c, ldc, transpose::nontrans, stride_c));
}

// The grouped batches.

template <class T, class A>
sycl::event omatcopy_batch(sycl::queue& queue, const transpose* trans, const std::int64_t* m,
                           const std::int64_t* n, const T* alpha, A* a, const std::int64_t* lda,
                           T** b, const std::int64_t* ldb, std::int64_t group_count,
                           const std::int64_t* group_size, const call_end& end = {}) {
  return submit_groups(queue, group_count, group_size, end.earlier,
                       [&](std::int64_t g, std::int64_t first) {
                         return omatcopy_batch(queue, trans[g], m[g], n[g], alpha[g], a + first,
                                               lda[g], 0, b + first, ldb[g], 0, group_size[g], end);
                       });
}

template <class T>
sycl::event imatcopy_batch(sycl::queue& queue, const transpose* trans, const std::int64_t* m,
                           const std::int64_t* n, const T* alpha, T** ab, const std::int64_t* lda,
                           const std::int64_t* ldb, std::int64_t group_count,
                           const std::int64_t* group_size, const call_end& end = {}) {
  return submit_groups(queue, group_count, group_size, end.earlier,
                       [&](std::int64_t g, std::int64_t first) {
                         return imatcopy_batch(queue, trans[g], m[g], n[g], alpha[g], ab + first,
                                               lda[g], ldb[g], 0, group_size[g], end);
                       });
}

template <class T, class A, class B>
sycl::event omatadd_batch(sycl::queue& queue, const transpose* transa, const transpose* transb,
                          const std::int64_t* m, const std::int64_t* n, const T* alpha, A* a,
                          const std::int64_t* lda, const T* beta, B* b, const std::int64_t* ldb,
                          T** c, const std::int64_t* ldc, std::int64_t group_count,
                          const std::int64_t* group_size, const call_end& end = {}) {
  return submit_groups(queue, group_count, group_size, end.earlier,
                       [&](std::int64_t g, std::int64_t first) {
                         return omatadd_batch(queue, transa[g], transb[g], m[g], n[g], alpha[g],
                                              a + first, lda[g], 0, beta[g], b + first, ldb[g], 0,
                                              c + first, ldc[g], 0, group_size[g], end);
                       });
}

template <class T, class A, class X>
sycl::event dgmm_batch(sycl::queue& queue, const side* where, const std::int64_t* m,
                       const std::int64_t* n, A* a, const std::int64_t* lda, X* x,
                       const std::int64_t* incx, T** c, const std::int64_t* ldc,
                       std::int64_t group_count, const std::int64_t* group_size,
                       const call_end& end = {}) {
  return submit_groups(
      queue, group_count, group_size, end.earlier, [&](std::int64_t g, std::int64_t first) {
        return dgmm_batch(queue, where[g], m[g], n[g], a + first, lda[g], 0, x + first, incx[g], 0,
                          c + first, ldc[g], 0, group_size[g], end);
      });
}

// The products.

/// It works out the whole product, and keeps half.
template <class A, class B, class C, class T = blas_number<C>>
sycl::event gemmt(sycl::queue& queue, uplo half, transpose transa, transpose transb, std::int64_t n,
                  std::int64_t k, number alpha, A a, std::int64_t lda, B b, std::int64_t ldb,
                  number beta, C c, std::int64_t ldc, const call_end& end = {},
                  const events& after_mode = {}) {
  const kernel_call call("gemmt", is_row_major, n, n);
  const auto result = call.matrix(c, ldc);
  return with_scratch<T>(queue, call.elements(), after_mode.empty() ? end.earlier : after_mode,
                         [&](T* whole, const events& ready) {
                           return call.for_each(
                               queue,
                               {gemm(queue, transa, transb, n, n, k, alpha, a, lda, b, ldb, 0,
                                     whole, call.packed(), ready)},
                               [half, scale = value_of<T>(beta)](
                                   auto p, auto i, auto j, const auto& product, const auto& out) {
                                 if (half == uplo::upper ? i <= j : i >= j)
                                   out.at(p, i, j) =
                                       product(p, i, j) + kernel_call::term(scale, out, p, i, j);
                               },
                               call.matrix(whole, call.packed()), result);
                         });
}

/// It multiplies in double, where the sums are exact.
template <class A, class B, class C, class Offsets>
sycl::event gemm_bias(sycl::queue& queue, transpose transa, transpose transb,
                      oneapi::mkl::offset offsets, std::int64_t m, std::int64_t n, std::int64_t k,
                      float alpha, A a, std::int64_t lda, element_of<A> ao, B b, std::int64_t ldb,
                      element_of<B> bo, float beta, C c, std::int64_t ldc, Offsets co,
                      const call_end& end = {}) {
  using oneapi::mkl::offset;
  const kernel_call left("gemm_bias", is_row_major, m, k), right("gemm_bias", is_row_major, k, n),
      call("gemm_bias", is_row_major, m, n);
  const auto result = call.matrix(c, ldc);
  return with_scratch<double>(
      queue, m * k + k * n + m * n, end.earlier, [&](double* wide_a, const events& ready) {
        double *const wide_b = wide_a + m * k, *const sums = wide_b + k * n;
        const auto widen = [&](const kernel_call& shape, auto from, int zero, double* to) {
          return shape.for_each(
              queue, ready,
              [zero](auto p, auto i, auto j, const auto& in, const auto& out) {
                out.at(p, i, j) = in(p, i, j) - zero;
              },
              from, shape.matrix(to, shape.packed()));
        };
        const events widened{widen(left, left.matrix(a, lda, transa), ao, wide_a),
                             widen(right, right.matrix(b, ldb, transb), bo, wide_b)};
        return call.for_each(
            queue,
            {gemm(queue, transpose::nontrans, transpose::nontrans, m, n, k, alpha, wide_a,
                  left.packed(), wide_b, right.packed(), 0, sums, call.packed(), widened)},
            [beta](auto p, auto i, auto j, const auto& product, const auto& bias, const auto& out) {
              const double exact =
                  product(p, i, j) + kernel_call::term(double(beta), out, p, i, j) + bias(p, i, j);
              out.at(p, i, j) = static_cast<std::int32_t>(
                  sycl::clamp(sycl::rint(exact), double(INT_MIN), double(INT_MAX)));
            },
            call.matrix(sums, call.packed()),
            call.vector(co, offsets != offset::fix, offsets == offset::row), result);
      });
}
