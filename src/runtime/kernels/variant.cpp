#include "runtime/kernels/variant.hpp"

#include "runtime/kernels/tuner.hpp"

namespace falx::runtime {

variant::variant(conditions assumed, const variant* base)
    : assumes(std::move(assumed)), is_steady(base != nullptr),
      base_fields((base ? base : this)->assumes.fixed_fields.size()),
      best(base ? base->best.load() : nullptr) {
  if (is_steady) watch.close();
}

variant::~variant() = default;

} // namespace falx::runtime
