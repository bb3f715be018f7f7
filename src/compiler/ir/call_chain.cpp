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

struct frame {
  source_place place;
  std::string function;
  bool is_users;
};

source_place place_of(const llvm::DILocation& location) {
  llvm::SmallString<256> path;
  if (llvm::sys::path::is_relative(location.getFilename())) path = location.getDirectory();
  llvm::sys::path::append(path, location.getFilename());
  return {path.str().str(), location.getLine(), location.getColumn()};
}

frame frame_of(const llvm::DILocation& location) {
  source_place place = place_of(location);
  const bool is_users = place.line != 0 && !is_in_system_header(place);
  const llvm::StringRef name = location.getScope()->getSubprogram()->getName();
  return {std::move(place), name.str(), is_users};
}

/// An instruction that lost its location borrows a neighbour's.
const llvm::DILocation* location_of(const llvm::Instruction& instruction) {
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

void call_tree::blame(const llvm::Instruction& instruction, severity level,
                      std::string_view message) const {
  llvm::LLVMContext& context = instruction.getContext();
  std::vector<frame> frames;
  for (const llvm::Instruction* at = &instruction; at;
       at = callers_.lookup(const_cast<llvm::Function*>(at->getFunction())))
    for (const llvm::DILocation* location = location_of(*at); location;
         location = location->getInlinedAt())
      frames.push_back(frame_of(*location));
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
