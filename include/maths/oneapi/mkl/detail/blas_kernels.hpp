// What the BLAS extensions are made of. The libraries have few of them, so they are kernels, around
// a library's gemm where they multiply.
#pragma once

#include <oneapi/mkl/detail/blas_call.hpp>

namespace falx::maths {

template <class T> T value_of(number given) {
  if constexpr (is_complex<T>)
    return T(static_cast<real_of<T>>(given.real), static_cast<real_of<T>>(given.imaginary));
  else
    return static_cast<T>(given.real);
}

/// Where element (row, column) of each problem lies.
struct steps {
  std::int64_t down;
  std::int64_t across;
  std::int64_t next_problem = 0;
  std::int64_t first = 0;
  bool conjugates = false;
};

/// A matrix, or a batch of them, in a kernel. `Data` is a pointer, an accessor or a list of
/// pointers.
template <class Data> struct matrix_view {
  auto& at(std::int64_t problem, std::int64_t row, std::int64_t column) const {
    const std::int64_t place = step.first + row * step.down + column * step.across;
    if constexpr (std::is_pointer_v<std::decay_t<decltype(data[0])>>)
      return data[problem][place];
    else
      return data[problem * step.next_problem + place];
  }

  auto operator()(std::int64_t problem, std::int64_t row, std::int64_t column) const {
    const auto value = at(problem, row, column);
    if constexpr (is_complex<std::decay_t<decltype(value)>>)
      return step.conjugates ? std::conj(value) : value;
    else
      return value;
  }

  Data data;
  steps step;
};

/// The same on the host. A buffer is a handle, so it is copied.
template <class Array> struct matrix_operand {
  auto bind(sycl::handler& group) {
    const auto data = kernel_view(array, group);
    return matrix_view<std::decay_t<decltype(data)>>{data, step};
  }

  Array array;
  steps step;
};

/// Checks one call's sizes, and describes its arrays.
class kernel_call {
public:
  kernel_call(const char* name, bool is_row_major, std::int64_t rows, std::int64_t columns,
              std::int64_t batch = 1)
      : name_(name), is_row_major_(is_row_major), rows_(rows), columns_(columns), batch_(batch) {
    check_size(name, "a size", std::min({rows, columns, batch}), 0);
  }

  /// A matrix that has the call's shape once `how` is applied. `inner` is the step within a line.
  template <class Array>
  matrix_operand<Array> matrix(Array data, std::int64_t leading,
                               transpose how = transpose::nontrans, std::int64_t stride = 0,
                               std::int64_t inner = 1) const {
    const bool lines_are_rows = is_row_major_ == (how == transpose::nontrans);
    check_size(name_, "a stride", inner, 1);
    check_size(name_, "a leading dimension", leading,
               std::max<std::int64_t>(1, inner * ((lines_are_rows ? columns_ : rows_) - 1) + 1));
    return {data,
            {lines_are_rows ? leading : inner, lines_are_rows ? inner : leading, stride, 0,
             how == transpose::conjtrans}};
  }

  /// A vector that stands for each column, or with `is_row` for each row.
  template <class Array>
  matrix_operand<Array> vector(Array data, std::int64_t step, bool is_row = false,
                               std::int64_t stride = 0) const {
    const std::int64_t first = step < 0 ? step * (1 - (is_row ? columns_ : rows_)) : 0;
    return {data, {is_row ? 0 : step, is_row ? step : 0, stride, first}};
  }

  /// The least leading dimension of the call's shape.
  std::int64_t packed() const {
    return std::max<std::int64_t>(1, is_row_major_ ? columns_ : rows_);
  }
  std::int64_t elements() const { return rows_ * columns_; }

  /// Runs `step(problem, row, column, views...)` for every element.
  template <class Step, class... Operands>
  sycl::event for_each(sycl::queue& queue, const events& earlier, Step step,
                       Operands... operands) const {
    return queue.submit([&](sycl::handler& group) {
      group.depends_on(earlier);
      launch(group, step, operands.bind(group)...);
    });
  }

  /// `to` = `alpha` * `from`, which is not read if that is 0.
  template <class T, class From, class To>
  sycl::event scale(sycl::queue& queue, const events& earlier, T alpha, From from, To to) const {
    return for_each(
        queue, earlier,
        [alpha](auto p, auto i, auto j, const auto& a, const auto& b) {
          b.at(p, i, j) = term(alpha, a, p, i, j);
        },
        from, to);
  }

  /// `to` = `alpha` * `left` + `beta` * `right`.
  template <class T, class Left, class Right, class To>
  sycl::event add(sycl::queue& queue, const events& earlier, T alpha, Left left, T beta,
                  Right right, To to) const {
    return for_each(
        queue, earlier,
        [alpha, beta](auto p, auto i, auto j, const auto& a, const auto& b, const auto& c) {
          c.at(p, i, j) = term(alpha, a, p, i, j) + term(beta, b, p, i, j);
        },
        left, right, to);
  }

  /// As BLAS has it, a factor of 0 hides even a NaN.
  template <class T, class View>
  static T term(T factor, const View& view, std::int64_t problem, std::int64_t row,
                std::int64_t column) {
    return factor == T(0) ? T(0) : factor * T(view(problem, row, column));
  }

private:
  template <class Step, class... Views>
  void launch(sycl::handler& group, Step step, Views... views) const {
    const bool by_rows = is_row_major_ && columns_ != 1;
    const sycl::range<3> all(batch_, by_rows ? rows_ : columns_, by_rows ? columns_ : rows_);
    group.parallel_for(all, [=](sycl::id<3> at) {
      step(std::int64_t(at[0]), std::int64_t(at[by_rows ? 1 : 2]),
           std::int64_t(at[by_rows ? 2 : 1]), views...);
    });
  }

  const char* name_;
  bool is_row_major_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t batch_;
};

/// `use(memory, earlier)` submits work on `count` elements of device memory, and returns its end.
template <class T, class Use>
sycl::event with_scratch(sycl::queue& queue, std::int64_t count, events earlier, const Use& use) {
  namespace ext = sycl::ext::oneapi::experimental;
  void* memory = nullptr;
  const sycl::event allocated = queue.submit([&](sycl::handler& group) {
    memory = ext::async_malloc(group, sycl::usm::alloc::device,
                               std::max<std::int64_t>(count, 1) * sizeof(T));
  });
  earlier.push_back(allocated);
  const auto release = [&](const sycl::event& after) {
    return queue.submit([&](sycl::handler& group) {
      group.depends_on(after);
      ext::async_free(group, memory);
    });
  };
  try {
    return release(use(static_cast<T*>(memory), earlier));
  } catch (const std::exception&) {
    release(queue.ext_oneapi_submit_barrier());
    throw;
  }
}

/// `result` = `start` + the products of two vectors of floats, summed in double.
template <class X, class Y, class Result>
sycl::event dot_in_double(sycl::queue& queue, const char* name, std::int64_t n, double start, X x,
                          std::int64_t incx, Y y, std::int64_t incy, Result result,
                          const events& earlier) {
  const kernel_call call(name, false, std::max<std::int64_t>(n, 0), 1);
  return with_scratch<double>(queue, 1, earlier, [&](double* sum, const events& ready) {
    const sycl::event summed = queue.submit([&](sycl::handler& group) {
      group.depends_on(ready);
      group.parallel_for(
          sycl::range<1>(call.elements()),
          sycl::reduction(sum, sycl::plus<>(), sycl::property::reduction::initialize_to_identity()),
          [a = call.vector(x, incx).bind(group),
           b = call.vector(y, incy).bind(group)](sycl::id<1> i, auto& total) {
            total += double(a(0, i[0], 0)) * double(b(0, i[0], 0));
          });
    });
    return queue.submit([&](sycl::handler& group) {
      group.depends_on(summed);
      group.single_task([=, out = kernel_view(result, group)] {
        out[0] = static_cast<element_of<Result>>(start + *sum);
      });
    });
  });
}

/// The numbers of an array or of a list of arrays, if BLAS has that type.
template <class Array, class T = std::remove_const_t<std::remove_pointer_t<element_of<Array>>>>
using blas_number = std::enable_if_t<is_real<real_of<T>>, T>;

} // namespace falx::maths
