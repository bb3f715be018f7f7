#include "jit/core/bitcode.hpp"

#include "support/error.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

namespace falx::jit {
namespace {

llvm::MemoryBufferRef buffer_of(std::span<const std::byte> bytes) {
  return {{reinterpret_cast<const char*>(bytes.data()), bytes.size()}, "kernel"};
}

std::unique_ptr<llvm::Module> take(llvm::Expected<std::unique_ptr<llvm::Module>> module) {
  if (!module) throw error("cannot read bitcode: ", llvm::toString(module.takeError()));
  return std::move(*module);
}

} // namespace

std::unique_ptr<llvm::Module> read_module(std::span<const std::byte> bitcode,
                                          llvm::LLVMContext& context) {
  return take(llvm::parseBitcodeFile(buffer_of(bitcode), context));
}

void link_needed(llvm::Module& module, std::span<const std::byte> library) {
  auto source = take(llvm::getLazyBitcodeModule(buffer_of(library), module.getContext()));
  source->setTargetTriple(module.getTargetTriple());
  source->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(source), llvm::Linker::LinkOnlyNeeded))
    throw error("cannot link device code");
}

} // namespace falx::jit
