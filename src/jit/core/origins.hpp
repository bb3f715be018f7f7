// Where a kernel's pointers come from.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <initializer_list>
#include <optional>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace falx::jit {

/// If `value` is a load from a fixed place in the closure of `body`, the offset of that place.
std::optional<std::uint32_t> closure_offset(const llvm::Value& value, const llvm::Function& body);

struct origin {
  enum class place {
    captured, ///< A pointer in the closure, so global memory.
    launch,   ///< The scratch memory or the report buffer.
    local,
    private_memory,
    constant, ///< A constant variable, the closure itself or the launch block.
    unknown,
  };
  place where;
  /// Of a captured pointer, in the closure.
  std::uint32_t offset = 0;
};

/// All that a pointer in `body` may be based on.
llvm::SmallVector<origin, 2> origins_of(const llvm::Value* pointer, const llvm::Function& body);

/// Whether any of those origins is in one of the places.
bool may_come_from(const llvm::Value* pointer, const llvm::Function& body,
                   std::initializer_list<origin::place> places);

/// The pointers through which an instruction reads or writes; the one written through is first.
llvm::SmallVector<llvm::Value*, 2> accessed_pointers(llvm::Instruction&);

/// The loads of the closure that a value is worked out from. None if it depends on anything else.
llvm::SmallVector<const llvm::Value*> closure_terms(const llvm::Value&, const llvm::Function& body);

} // namespace falx::jit
