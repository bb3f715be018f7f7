#include "compiler/second_pass/precompiled.hpp"

#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Bitstream/BitstreamWriter.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>
#include <optional>

namespace falx::compiler {
namespace {

namespace serialization = clang::serialization;

/// A precompiled header forgets the names that it only mentioned, but keeps its declarations.
constexpr const char* header_mark = "__falx_tests_device_only";

/// Far above Clang's own. The block holds the device's .pcm and nothing else.
constexpr unsigned device_block = 0xfa1;
constexpr unsigned abbreviation_width = 2;
constexpr unsigned word_bytes = 4;

std::optional<llvm::StringRef> device_block_of(llvm::StringRef file) {
  llvm::BitstreamCursor cursor{file.drop_front(word_bytes)}; // Past the magic number.
  while (!cursor.AtEndOfStream()) {
    const auto entry = llvm::expectedToOptional(cursor.advance());
    if (!entry || entry->Kind != llvm::BitstreamEntry::SubBlock) break;
    if (entry->ID != device_block) {
      if (llvm::errorToBool(cursor.SkipBlock())) break;
      continue;
    }
    unsigned words = 0;
    if (llvm::errorToBool(cursor.EnterSubBlock(device_block, &words))) break;
    // The last word ends the block.
    return file.substr(word_bytes + cursor.getCurrentByteNo(), (words - 1UL) * word_bytes);
  }
  return std::nullopt;
}

} // namespace

precompiled_inputs precompiled_inputs_of(clang::CompilerInstance& host) {
  precompiled_inputs inputs;
  // Where the input is itself precompiled, the instance does not know its reader.
  auto* reader = static_cast<clang::ASTReader*>(host.getPreprocessor().getExternalSource());
  if (!reader) return inputs;

  for (const serialization::ModuleFile& file : reader->getModuleManager()) {
    const auto bytes = device_block_of(file.Data);
    if (!bytes) continue;
    inputs.test_device_macro = true;
    inputs.device_interfaces.push_back({file.ModuleName, file.FileName, *bytes});
    if (bytes->empty())
      inputs.host_only = concat("kernels cannot use the module '", file.ModuleName,
                                "', which tests __SYCL_DEVICE_ONLY__ but does not compile with "
                                "that defined; compile it with -D__SYCL_DEVICE_ONLY__ to see why");
  }

  clang::ASTContext& context = host.getASTContext();
  for (const clang::NamedDecl* marks :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get(header_mark))) {
    inputs.test_device_macro = true;
    for (const clang::Decl* mark : marks->redecls())
      if (const serialization::ModuleFile* file = reader->getOwningModuleFile(mark);
          file && file->Kind != serialization::MK_PCH &&
          file->Kind != serialization::MK_ImplicitModule)
        inputs.host_only = concat("kernels cannot use ", file->FileName,
                                  ", which tests __SYCL_DEVICE_ONLY__ but is precompiled only for "
                                  "the host; include its source, or make it a named module");
  }
  return inputs;
}

void use_device_interfaces(const precompiled_inputs& inputs, clang::CompilerInstance& host,
                           clang::CompilerInstance& device) {
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  clang::FrontendOptions& frontend = device.getFrontendOpts();
  for (const auto& [module, host_file, bytes] : inputs.device_interfaces) {
    const std::string path = concat("/<device>/", module, ".pcm");
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(bytes, path, false));
    device.getHeaderSearchOpts().PrebuiltModuleFiles[module] = path;
    std::ranges::replace(frontend.ModuleFiles, host_file, path);
    if (clang::FrontendInputFile& input = frontend.Inputs.front(); input.getFile() == host_file)
      input = {path, input.getKind()};
  }
  const auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(host.getVirtualFileSystemPtr());
  if (!inputs.device_interfaces.empty()) files->pushOverlay(memory);
  device.setVirtualFileSystem(files);
}

bool precompiles_headers(const clang::CompilerInstance& compiler) {
  using namespace clang::frontend;
  return compiler.getFrontendOpts().BuildingImplicitModule ||
         llvm::is_contained({GeneratePCH, GenerateHeaderUnit, GenerateModule},
                            compiler.getFrontendOpts().ProgramAction);
}

void mark_as_testing_device_macro(clang::ASTContext& headers) {
  headers.getTranslationUnitDecl()->addDecl(
      headers.buildImplicitTypedef(headers.IntTy, header_mark));
}

std::vector<std::string> interface_files_of(const clang::CompilerInstance& compiler) {
  using namespace clang::frontend;
  const clang::FrontendOptions& frontend = compiler.getFrontendOpts();
  std::vector<std::string> files;
  if (precompiles_headers(compiler)) return files;
  if (llvm::is_contained({GenerateModuleInterface, GenerateReducedModuleInterface},
                         frontend.ProgramAction))
    files.push_back(frontend.OutputFile);
  if (frontend.GenReducedBMI && !frontend.ModuleOutputPath.empty() &&
      !llvm::is_contained(files, frontend.ModuleOutputPath))
    files.push_back(frontend.ModuleOutputPath);
  return files;
}

std::error_code attach_device_interface(const std::string& host_file, llvm::StringRef device_file) {
  llvm::SmallVector<char, 0> block;
  llvm::BitstreamWriter writer{block};
  writer.EnterSubblock(device_block, abbreviation_width);
  if (!device_file.empty()) {
    const auto device = llvm::MemoryBuffer::getFile(device_file);
    if (!device) return device.getError();
    writer.emitBlob((*device)->getBuffer(), /*ShouldEmitSize=*/false);
  }
  writer.ExitBlock();

  std::error_code failure;
  llvm::raw_fd_ostream file{host_file, failure, llvm::sys::fs::OF_Append};
  if (failure) return failure;
  file.write(block.data(), block.size()).flush();
  failure = file.error();
  file.clear_error();
  return failure;
}

} // namespace falx::compiler
