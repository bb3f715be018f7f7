// What is the same for every BLAS library: names, batches, and the conjugates of row-major calls.
#include "maths/blas_backend.hpp"
#include "runtime/received.hpp"

#include <cstdlib>
#include <cstring>

namespace falx::maths {
namespace {

std::string routine_for(std::string_view pattern, number_type type) {
  const int index = type <= number_type::complex64 ? int(type) : 0;
  const std::string own(1, "sdcz"[index]);
  const std::string real = index >= 2 ? std::string(1, "sd"[index - 2]) : "";
  std::string name;
  for (const char letter : pattern)
    name += letter == '%'   ? own
            : letter == '^' ? real + own
            : letter == '&' ? own + real
                            : std::string(1, letter);
  return name;
}

operand integer(std::int64_t value) { return {operand_kind::integer, {}, value}; }

/// Negates the imaginary parts, as a vector of reals.
void conjugate(blas_backend& library, const operand& vector) {
  const auto real = number_type(int(vector.type) - 2);
  library.run(routine_for("%scal", real),
              {integer(vector.conjugated),
               {operand_kind::scalar, real, 0, -1},
               {.kind = operand_kind::output,
                .type = real,
                .data = static_cast<std::byte*>(vector.data) + bytes_of(real)},
               integer(2 * std::abs(vector.step))});
}

void run_one(blas_backend& library, const std::string& routine, operands all) {
  for (operand& each : all) {
    if (each.conjugated == 0) continue;
    if (each.kind == operand_kind::input) {
      operand copy = each;
      const std::int64_t step = std::abs(each.step);
      copy.data = library.scratch(each.conjugated * step * bytes_of(each.type));
      library.run(routine_for("%copy", each.type),
                  {integer(each.conjugated), each, integer(step), copy, integer(step)});
      each = copy;
    }
    conjugate(library, each);
  }
  library.run(routine, all);
  for (const operand& each : all)
    if (each.conjugated != 0 && each.kind == operand_kind::output) conjugate(library, each);
}

} // namespace

std::size_t bytes_of(number_type type) {
  constexpr std::size_t sizes[] = {4, 8, 8, 16, 2, 2, 1, 4, 8};
  return sizes[int(type)];
}

scalar_bytes::scalar_bytes(const operand& value) : bytes{} {
  const double wide[] = {value.real, value.imaginary};
  const float narrow[] = {float(value.real), float(value.imaginary)};
  const auto whole = value.type == number_type::int32 ? std::int32_t(value.real) : 0;
  if (value.type == number_type::float64 || value.type == number_type::complex64)
    std::memcpy(bytes, wide, sizeof wide);
  else if (value.type == number_type::int32)
    std::memcpy(bytes, &whole, sizeof whole);
  else
    std::memcpy(bytes, narrow, sizeof narrow);
}

void run_blas(const sycl::interop_handle& native, sycl::detail::sized_struct given) {
  const runtime::received<blas_call> call(given);
  const auto [first, size] = call->first_operand;
  operands all;
  for (std::size_t index = 0; index < call->operand_count; ++index)
    all.push_back(
        *runtime::received<operand>({static_cast<const std::byte*>(first) + index * size, size}));

  const auto library =
      native.get_backend() == sycl::backend::cuda ? make_cublas(native) : make_openblas();
  const std::string routine = routine_for(call->routine, call->type);
  if (call->batch == 0 || library->run_batch(routine, all, *call)) return;
  std::vector<std::vector<void*>> lists(all.size());
  for (std::size_t index = 0; call->has_pointer_lists && index < all.size(); ++index)
    if (is_array(all[index])) lists[index] = library->read_list(all[index].data, call->batch);
  for (std::int64_t problem = 0; problem < call->batch; ++problem) {
    operands own = all;
    for (std::size_t index = 0; index < own.size(); ++index)
      if (operand& each = own[index]; is_array(each))
        each.data = call->has_pointer_lists
                        ? lists[index][problem]
                        : static_cast<std::byte*>(each.data) +
                              problem * each.stride * std::int64_t(bytes_of(each.type));
    run_one(*library, routine, std::move(own));
  }
}

} // namespace falx::maths
