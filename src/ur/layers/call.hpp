// The way of a call through the layers that are on.
#pragma once

#include "ur/layers/description.hpp"

#include <ur_api.h>

namespace falx::ur {

/// Refers to a callable for the length of a call, without owning it.
template <class Result> class step {
public:
  template <class Callable>
  step(const Callable& callable)
      : callable_(&callable),
        run_([](const void* erased) { return (*static_cast<const Callable*>(erased))(); }) {}

  Result operator()() const { return run_(callable_); }

private:
  const void* callable_;
  Result (*run_)(const void*);
};

/// What parameter validation makes of a call.
struct refusal {
  ur_result_t result = UR_RESULT_SUCCESS;
  const char* condition = nullptr;
};

/// For a function that an adapter answers.
ur_result_t run_adapter_call(const call& current, step<refusal> validate, step<ur_result_t> invoke);

/// For a function that the loader answers. It is validated with or without the layer.
ur_result_t run_own_call(const call& current, step<refusal> validate, step<ur_result_t> invoke);

/// The message of the last setting that was refused on this thread.
const char* last_error();

/// "UR_RESULT_SUCCESS" and so on; null for a value that is no result.
const char* name_of(ur_result_t result);

// The words that generated conditions use.

inline bool is_one_of(const type_info& enumeration, std::uint32_t value) {
  return enumeration.find(value) != nullptr;
}

template <class Handle> bool holds_null(const Handle* handles, std::uint32_t count) {
  for (std::uint32_t index = 0; handles && index < count; ++index)
    if (!handles[index]) return true;
  return false;
}

} // namespace falx::ur
