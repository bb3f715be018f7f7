// What the generated BLAS functions are made of.
#pragma once

#include <oneapi/mkl/detail/arrays.hpp>

#include <climits>

namespace oneapi::mkl::blas {
/// Each allows less precision. Falx always gives the standard one.
enum class compute_mode {
  unset,
  standard,
  prefer_alternate,
  force_alternate,
  any,
  float_to_bf16,
  float_to_bf16x2,
  float_to_bf16x3,
  float_to_tf32,
  complex_3m
};
} // namespace oneapi::mkl::blas

namespace falx::maths {

using oneapi::mkl::side;
using oneapi::mkl::transpose;
using oneapi::mkl::uplo;

template <class T> constexpr number_type type_of() {
  constexpr bool matches[] = {std::is_same_v<T, float>,
                              std::is_same_v<T, double>,
                              std::is_same_v<T, std::complex<float>>,
                              std::is_same_v<T, std::complex<double>>,
                              std::is_same_v<T, sycl::half>,
                              std::is_same_v<T, oneapi::mkl::bfloat16>,
                              std::is_same_v<T, std::int8_t>,
                              std::is_same_v<T, std::int32_t>,
                              std::is_same_v<T, std::int64_t>};
  int index = 0;
  while (!matches[index]) ++index;
  return number_type(index);
}

/// The types of A, B and C that gemm takes.
template <class A, class B, class C>
inline constexpr bool is_product =
    std::is_same_v<A, B> &&
    (is_real<real_of<A>> ? std::is_same_v<A, C>
     : std::is_same_v<A, std::int8_t>
         ? std::is_same_v<C, float> || std::is_same_v<C, std::int32_t>
         : (std::is_same_v<A, sycl::half> || std::is_same_v<A, oneapi::mkl::bfloat16>) &&
               (std::is_same_v<A, C> || std::is_same_v<C, float>));

/// What scales a product whose result is a `C`.
template <class C> using scale_of = std::conditional_t<is_real<real_of<C>>, C, float>;

/// A scalar of any type.
struct number {
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, float>>> number(T value) {
    if constexpr (std::is_arithmetic_v<T>)
      real = static_cast<double>(value);
    else
      real = static_cast<float>(value);
  }
  template <class T> number(std::complex<T> value) : real(value.real()), imaginary(value.imag()) {}

  double real = 0;
  double imaginary = 0;
};

/// The arguments that may end a call.
struct call_end {
  call_end() = default;
  call_end(events after) : earlier(std::move(after)) {}
  call_end(std::initializer_list<sycl::event> after) : earlier(after) {}
  call_end(oneapi::mkl::blas::compute_mode) {}

  events earlier;
};

inline uplo flipped(uplo half) { return half == uplo::upper ? uplo::lower : uplo::upper; }
inline side flipped(side where) { return where == side::left ? side::right : side::left; }
inline transpose flipped(transpose how, transpose opposite = transpose::trans) {
  return how == transpose::nontrans ? opposite : transpose::nontrans;
}

/// `first` for no transpose, or for the left side.
template <class Option> std::int64_t pick(Option how, std::int64_t first, std::int64_t second) {
  return how == Option{} ? first : second;
}

inline void check_size(const char* function, const char* name, std::int64_t value,
                       std::int64_t least) {
  const auto stating = [&](const std::string& fault) {
    return std::string(name) + " is " + std::to_string(value) + ", " + fault;
  };
  if (value < least)
    throw oneapi::mkl::invalid_argument("blas", function,
                                        stating("and must be at least " + std::to_string(least)));
  if (value > INT_MAX)
    throw oneapi::mkl::unimplemented("blas", function,
                                     stating("and the libraries take at most 2^31 - 1"));
}

/// Gathers one call. Each function but the last adds an operand or a check.
class blas_builder {
public:
  blas_builder(const char* name, const char* routine, number_type type)
      : name_(name), routine_(routine), type_(type) {}

  blas_builder& option(transpose how) { return add({operand_kind::transpose, {}, int(how)}); }
  blas_builder& option(uplo half) { return add({operand_kind::uplo, {}, int(half)}); }
  blas_builder& option(oneapi::mkl::diag unit) { return add({operand_kind::diag, {}, int(unit)}); }
  blas_builder& option(side where) { return add({operand_kind::side, {}, int(where)}); }

  blas_builder& integer(const char* name, std::int64_t value, std::int64_t least = INT_MIN) {
    check_size(name_, name, value, least);
    return add({operand_kind::integer, {}, value});
  }
  blas_builder& increment(const char* name, std::int64_t value) {
    if (value == 0) throw oneapi::mkl::invalid_argument("blas", name_, std::string(name) + " is 0");
    return integer(name, value);
  }

  template <class T> blas_builder& scalar(number value, bool conjugates = false) {
    return add({operand_kind::scalar, type_of<T>(), 0, value.real,
                conjugates ? -value.imaginary : value.imaginary});
  }

  template <class T, class Array> blas_builder& input(Array& data, std::int64_t stride = 0) {
    return array<T, sycl::access_mode::read>(operand_kind::input, data, stride);
  }
  template <class T, class Array> blas_builder& output(Array& data, std::int64_t stride = 0) {
    return array<T, sycl::access_mode::read_write>(operand_kind::output, data, stride);
  }
  /// Of the last array.
  blas_builder& conjugate(bool does, std::int64_t count, std::int64_t step) {
    operands_.back().conjugated = does ? count : 0;
    operands_.back().step = step;
    return *this;
  }

  sycl::event submit(sycl::queue& queue, const events& earlier, std::int64_t batch = 1,
                     bool has_pointer_lists = false) {
    check_size(name_, "the size of the batch", batch, 0);
    require(library_kind::blas, queue, "blas", name_);
    const blas_call call{routine_, type_, {}, operands_.size(), batch, has_pointer_lists};
    return submit_call(queue, name_, arrays_, earlier,
                       [call, given = operands_](const sycl::interop_handle& native,
                                                 const std::vector<void*>& addresses) {
                         std::vector<operand> bound = given;
                         auto next = addresses.begin();
                         for (operand& each : bound)
                           if (each.kind >= operand_kind::input) each.data = *next++;
                         blas_call whole = call;
                         whole.first_operand = sycl::detail::sized(bound.front());
                         run_blas(native, sycl::detail::sized(whole));
                       });
  }

private:
  blas_builder& add(const operand& next) {
    operands_.push_back(next);
    return *this;
  }

  template <class T, sycl::access_mode Mode, class Array>
  blas_builder& array(operand_kind kind, Array& data, std::int64_t stride) {
    arrays_.push_back(binder_of<Mode>(data));
    return add({kind, type_of<T>(), 0, 0, 0, nullptr, stride});
  }

  const char* name_;
  const char* routine_;
  number_type type_;
  std::vector<operand> operands_;
  std::vector<array_binder> arrays_;
};

/// BLAS counts from 1, and gives 0 for no element.
template <class Result>
sycl::event count_from_zero(sycl::queue& queue, Result& result, const sycl::event& found) {
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(found);
    group.single_task([index = kernel_view(result, group)] { index[0] -= index[0] != 0; });
  });
}

/// `call(group, first)` submits one group, whose problems start at `first` in the lists.
template <class Call>
sycl::event submit_groups(sycl::queue& queue, std::int64_t count, const std::int64_t* sizes,
                          const events& earlier, const Call& call) {
  events all;
  for (std::int64_t group = 0, first = 0; group < count; first += sizes[group++])
    all.push_back(call(group, first));
  if (all.size() == 1) return all.front();
  return queue.submit([&](sycl::handler& group) { group.depends_on(all.empty() ? earlier : all); });
}

} // namespace falx::maths
