// Leak checking and lifetime validation: a ledger of the references that the program holds.
#pragma once

#include "ur/layers/description.hpp"

#include <ur_api.h>

namespace falx::ur::lifetimes {

/// What the ledger knows of a handle or of a USM allocation.
struct entry {
  const type_info* type = nullptr; ///< Null for an allocation.
  const char* origin = nullptr;    ///< The function that handed it out.
  std::size_t references = 0;
  /// It was handed out with no reference, as by a query, so it may outlive those that are counted.
  bool is_lent = false;
};

/// Reports and refuses a handle that is dead, was never made, or is of another type.
ur_result_t check_inputs(const call& current);

/// Gives up the reference that a call is about to release, if there is one.
class release {
public:
  explicit release(const call& current);
  /// For when the call has failed.
  void undo() const;

private:
  const void* object_ = nullptr;
  entry before_;
};

/// Counts what a finished call has retained or handed out.
void count_outputs(const call& current, ur_result_t result);

/// Reports each reference that is still held, and empties the ledger.
void report_leaks();

} // namespace falx::ur::lifetimes
