// From a handle to its adapter's functions.
#pragma once

#include "ur/dispatch_tables.hpp"

#include <atomic>
#include <optional>

namespace falx::ur {

inline std::atomic<bool> is_initialised{false};
/// The loader is initialised and no layer is on.
inline std::atomic<bool> direct_calls{false};
/// Besides, every adapter keeps a whole table of Falx's additions behind its standard one.
inline std::atomic<bool> direct_additions{false};

/// The `Falx` part may be read only under direct_additions.
inline const dispatch_tables& tables_of(const void* handle) {
  return **static_cast<const dispatch_tables* const*>(handle);
}

/// The slots that the handle's adapter lacks are null.
const ur_falx_dditable_t& additions_of(const void* handle);

template <class Handle> Handle first_of(const Handle* handles, uint32_t count) {
  return handles && count != 0 ? handles[0] : nullptr;
}

/// Other vendors' adapters leave slots empty.
template <class Slot, class... Arguments> ur_result_t call_slot(Slot slot, Arguments... arguments) {
  return slot ? slot(arguments...) : UR_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

/// The answer of a ur*GetInfo slot, unseen by the layers.
template <class Answer, class Slot, class... Question>
std::optional<Answer> ask(Slot slot, Question... question) {
  Answer answer{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an answer may be a handle
  if (call_slot(slot, question..., sizeof(Answer), &answer, nullptr)) return std::nullopt;
  return answer;
}

} // namespace falx::ur
