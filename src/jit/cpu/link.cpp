#include "jit/cpu/link.hpp"

#include "support/error.hpp"

#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>

#include <cerrno>
#include <cstring>
#include <mutex>

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace falx::jit::cpu {
namespace {

/// A file that has a path but is in no folder.
class memory_file {
public:
  memory_file() : descriptor_(memfd_create("falx-link", MFD_CLOEXEC)) {
    if (descriptor_ < 0) fail();
  }
  memory_file(const memory_file&) = delete;
  memory_file& operator=(const memory_file&) = delete;
  ~memory_file() { close(descriptor_); }

  std::string path() const { return concat("/proc/self/fd/", descriptor_); }

  void write(std::span<const std::byte> bytes) const {
    if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) fail();
  }

  std::vector<std::byte> read() const {
    const off_t size = lseek(descriptor_, 0, SEEK_END);
    if (size < 0) fail();
    std::vector<std::byte> bytes(size);
    if (pread(descriptor_, bytes.data(), bytes.size(), 0) != size) fail();
    return bytes;
  }

private:
  [[noreturn]] static void fail() {
    throw error("cannot link a kernel in memory: ", std::strerror(errno));
  }

  int descriptor_;
};

bool has_undefined_symbols(std::span<const std::byte> object) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(object.data()), object.size());
  const auto file =
      llvm::cantFail(llvm::object::ObjectFile::createELFObjectFile({bytes, "kernel"}));
  return llvm::any_of(file->symbols(), [](const llvm::object::SymbolRef& symbol) {
    return llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined;
  });
}

/// The file of a library that the JIT itself depends on, so it is loaded already.
std::string path_of(const char* library) {
  const std::unique_ptr<void, int (*)(void*)> handle(dlopen(library, RTLD_LAZY), dlclose);
  link_map* map = nullptr;
  if (!handle || dlinfo(handle.get(), RTLD_DI_LINKMAP, &map) != 0)
    throw error("cannot link a kernel: ", dlerror());
  return map->l_name;
}

} // namespace

std::vector<std::byte> link_shared_object(std::span<const std::byte> object) {
  const memory_file input;
  const memory_file output;
  input.write(object);

  // A mapped output would be written beside its path first, and then renamed.
  std::vector<std::string> words{"ld.lld",         "-shared",     "--threads=1",
                                 "-znow",          "--as-needed", "--no-mmap-output-file",
                                 "--no-undefined", "-Bsymbolic",  "--eh-frame-hdr",
                                 input.path(),     "-o",          output.path()};
  if (has_undefined_symbols(object))
    for (const char* library : {LIBM_SO, LIBC_SO, LIBGCC_S_SO}) words.push_back(path_of(library));
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  if (lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    throw error("cannot link a kernel: ", messages);
  return output.read();
}

} // namespace falx::jit::cpu
