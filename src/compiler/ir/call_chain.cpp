#include "compiler/ir/call_chain.hpp"

#include "support/text.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace falx::compiler {
namespace {

source_place place_of(const llvm::DILocation& location) {
  llvm::SmallString<256> path;
  if (llvm::sys::path::is_relative(location.getFilename())) path = location.getDirectory();
  llvm::sys::path::append(path, location.getFilename());
  return {path.str().str(), location.getLine(), location.getColumn()};
}

/// A variable has no location, and stands where its life begins. Any other instruction without one
/// borrows a neighbour's.
const llvm::DILocation* location_of(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::AllocaInst>(instruction))
    for (const llvm::Instruction& later : llvm::instructions(*instruction.getFunction()))
      if (later.getDebugLoc() && llvm::is_contained(later.operand_values(), &instruction))
        return later.getDebugLoc().get();
  for (const llvm::Instruction* near = &instruction; near; near = near->getNextNode())
    if (near->getDebugLoc()) return near->getDebugLoc().get();
  return nullptr;
}

} // namespace

bool is_library_code(const llvm::Instruction& instruction) {
  const llvm::StringRef name = instruction.getFunction()->getName();
  for (const char* in_std : {"_ZSt", "_ZNSt", "_ZNKSt", "_ZNRSt", "_ZNKRSt", "_ZN9__gnu_cxx"})
    if (name.starts_with(in_std)) return true;
  const llvm::DILocation* location = location_of(instruction);
  return location && is_in_system_header(place_of(*location));
}

call_tree::call_tree(llvm::Function& root) {
  callers_[&root] = nullptr;
  for (std::size_t next = 0; next < callers_.size(); ++next) {
    for (llvm::Instruction& instruction : llvm::instructions(*callers_.begin()[next].first)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !callee->isDeclaration()) callers_.insert({callee, call});
    }
  }
}

struct call_tree::frame {
  source_place place;
  std::string function;
  bool is_users;
};

std::vector<call_tree::frame> call_tree::frames_of(const llvm::Instruction& instruction) const {
  std::vector<frame> frames;
  for (const llvm::Instruction* at = &instruction; at;
       at = callers_.lookup(const_cast<llvm::Function*>(at->getFunction()))) {
    for (const llvm::DILocation* location = location_of(*at); location;
         location = location->getInlinedAt()) {
      const source_place place = place_of(*location);
      frames.push_back({place, location->getScope()->getSubprogram()->getName().str(),
                        place.line != 0 && !is_in_system_header(place)});
    }
  }
  return frames;
}

source_place call_tree::blamed_place(const llvm::Instruction& instruction) const {
  const std::vector<frame> frames = frames_of(instruction);
  const auto users = std::ranges::find_if(frames, &frame::is_users);
  if (users != frames.end()) return users->place;
  return frames.empty() ? source_place{} : frames.front().place;
}

void call_tree::blame(const llvm::Instruction& instruction, severity level,
                      std::string_view message) const {
  llvm::LLVMContext& context = instruction.getContext();
  const std::vector<frame> frames = frames_of(instruction);
  if (frames.empty()) {
    report(context, level, {}, message);
    return;
  }

  auto blamed = std::ranges::find_if(frames, &frame::is_users);
  if (blamed == frames.end()) blamed = frames.begin();
  report(context, level, blamed->place, message);
  if (blamed != frames.begin())
    report(context, severity::note, frames.front().place,
           concat("that happens in '", frames.front().function, "', which this line reaches"));
  for (auto caller = blamed + 1; caller != frames.end(); ++caller)
    if (caller->is_users)
      report(context, severity::note, caller->place,
             concat("'", caller[-1].function, "' is called from here"));
}

} // namespace falx::compiler
