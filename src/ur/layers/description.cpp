#include "ur/layers/description.hpp"

#include <algorithm>
#include <cstring>

namespace falx::ur {
namespace {

constexpr type_info pointer_info{"pointer", type_kind::address, sizeof(void*)};

std::uint64_t number_at(const call& current, std::uint8_t position) {
  return read_word(current.arguments[position], current.function.params[position].type->size);
}

/// A query's last parameter receives the size of its answer.
elements answer_of(const call& current, const variable_info& param, const std::byte* data) {
  const auto params = current.function.params;
  const auto* query = params[param.query].type->find(number_at(current, param.query));
  if (!query || !query->answer) return {};
  std::size_t bytes = number_at(current, param.count);
  if (const auto* size = static_cast<const std::size_t*>(current.pointer(params.back())))
    bytes = std::min(bytes, *size);
  return {query->answer, data, bytes / query->answer->size};
}

} // namespace

const enumerator_info* type_info::find(std::uint64_t value) const {
  const auto found = std::ranges::find(enumerators, value, &enumerator_info::value);
  return found == enumerators.end() ? nullptr : &*found;
}

std::uint64_t read_word(const void* address, std::size_t size) {
  std::uint64_t word = 0;
  std::memcpy(&word, address, size);
  return word;
}

elements call::elements_of(const variable_info& param) const {
  if (param.stars == 0) return {param.type, static_cast<const std::byte*>(address_of(param)), 1};
  const auto* data = static_cast<const std::byte*>(pointer(param));
  if (!data) return {};
  if (param.query != variable_info::none) return answer_of(*this, param, data);

  const type_info* type = param.stars > 1 ? &pointer_info : param.type;
  if (!type) return {};
  std::size_t count = param.count == variable_info::none ? 1 : number_at(*this, param.count);
  if (param.total != variable_info::none) {
    if (const auto* total = static_cast<std::uint32_t*>(pointer(function.params[param.total])))
      count = std::min<std::size_t>(count, *total);
  }
  return {type, data, count};
}

} // namespace falx::ur
