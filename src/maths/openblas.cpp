// BLAS on the CPU, through the Fortran interface, which takes every argument by its address.
#include "maths/blas_backend.hpp"
#include "maths/vendor_library.hpp"

#include <sycl/ext/oneapi/bfloat16.hpp>

#include <cmath>
#include <cstring>
#include <deque>

namespace falx::maths {
namespace {

/// It is returned in the registers that Fortran's complex is.
template <class Real> struct pair_of {
  Real parts[2];
};

char letter_of(const operand& option) {
  constexpr const char* letters[] = {"", "NT?C", "UL", "NU", "LR"};
  return letters[int(option.kind)][option.value];
}

bool gives_its_result(std::string_view routine) {
  return routine.starts_with('i') || routine.ends_with("asum") || routine.ends_with("nrm2") ||
         routine.substr(1).starts_with("dot");
}

/// Calls `use` with a null pointer to the type.
template <class Use> void with_narrow_type(number_type type, const Use& use) {
  switch (type) {
  case number_type::float16: return use(static_cast<sycl::half*>(nullptr));
  case number_type::bfloat16: return use(static_cast<sycl::ext::oneapi::bfloat16*>(nullptr));
  case number_type::int8: return use(static_cast<std::int8_t*>(nullptr));
  case number_type::int32: return use(static_cast<std::int32_t*>(nullptr));
  default: return use(static_cast<float*>(nullptr));
  }
}

class openblas_backend final : public blas_backend {
public:
  void run(const std::string& routine, const operands& all) override {
    using namespace gemm_operand;
    if (routine == "sgemm" && all[a].type == number_type::int8)
      return multiply_widened<double>("dgemm", all);
    if (routine == "sgemm" && all[a].type != number_type::float32)
      return multiply_widened<float>(routine, all);

    std::deque<scalar_bytes> values;
    std::vector<std::intptr_t> words;
    for (const operand& each : all) {
      const void* address = each.data;
      if (each.kind == operand_kind::scalar) {
        address = values.emplace_back(each).bytes;
      } else if (!is_array(each)) {
        const double number =
            each.kind == operand_kind::integer ? double(each.value) : letter_of(each);
        address = values.emplace_back(operand{.type = number_type::int32, .real = number}).bytes;
      }
      words.push_back(vendor_library::word(address));
    }
    const std::string name = routine + '_';
    if (!gives_its_result(routine)) return openblas().call<void>(name, words);
    const auto store = [&](auto value) { std::memcpy(all.back().data, &value, sizeof value); };
    switch (all.back().type) {
    case number_type::float32: return store(openblas().call<float>(name, words));
    case number_type::float64: return store(openblas().call<double>(name, words));
    case number_type::complex32: return store(openblas().call<pair_of<float>>(name, words));
    case number_type::complex64: return store(openblas().call<pair_of<double>>(name, words));
    default: return store(std::int64_t{openblas().call<int>(name, words)});
    }
  }

  bool run_batch(const std::string&, const operands&, const blas_call&) override { return false; }

  std::vector<void*> read_list(const void* list, std::size_t count) override {
    return {static_cast<void* const*>(list), static_cast<void* const*>(list) + count};
  }

  void* scratch(std::size_t bytes) override { return blocks_.emplace_back(bytes).data(); }

private:
  /// OpenBLAS has no products of narrow types.
  template <class Wide> void multiply_widened(const std::string& routine, operands all) {
    using namespace gemm_operand;
    const auto each_element = [&](std::size_t matrix, const auto& step) {
      const bool is_turned = matrix != c && all[matrix == a ? transa : transb].value != 0;
      std::int64_t height = all[matrix == b ? k : m].value;
      std::int64_t width = all[matrix == a ? k : n].value;
      if (is_turned) std::swap(height, width);
      with_narrow_type(all[matrix].type, [&]<class T>(T*) {
        for (std::int64_t column = 0; column < width; ++column)
          for (std::int64_t row = 0; row < height; ++row)
            step(static_cast<T*>(all[matrix].data)[column * all[matrix + 1].value + row],
                 column * height + row);
      });
      return std::max<std::int64_t>(height, 1);
    };
    constexpr number_type type = sizeof(Wide) == 8 ? number_type::float64 : number_type::float32;
    operands wide = all;
    std::vector<Wide> copies[3];
    for (int index = 0; const std::size_t matrix : {a, b, c}) {
      std::vector<Wide>& copy = copies[index++];
      wide[matrix + 1].value =
          each_element(matrix, [&](auto value, std::int64_t) { copy.push_back(Wide(+value)); });
      wide[matrix] = {.kind = all[matrix].kind, .type = type, .data = copy.data()};
    }
    wide[alpha].type = wide[beta].type = type;
    run(routine, wide);
    each_element(c, [&]<class T>(T& value, std::int64_t at) {
      value = T(std::is_integral_v<T> ? std::nearbyint(copies[2][at]) : copies[2][at]);
    });
  }

  std::vector<std::vector<std::byte>> blocks_;
};

} // namespace

std::unique_ptr<blas_backend> make_openblas() { return std::make_unique<openblas_backend>(); }

} // namespace falx::maths
