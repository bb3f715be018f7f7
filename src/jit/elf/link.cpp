#include "jit/elf/link.hpp"

#include "support/error.hpp"

#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <thread>

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace falx::jit::elf {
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

private:
  [[noreturn]] static void fail() {
    throw error("cannot link a kernel in memory: ", std::strerror(errno));
  }

  int descriptor_;
};

/// lld makes a regular file beside its path and renames it, so its output goes through a pipe.
class output_pipe {
public:
  output_pipe() {
    if (pipe2(ends_, O_CLOEXEC) != 0) throw error("cannot link a kernel: ", std::strerror(errno));
    reader_ = std::thread([this] { collect(); });
  }
  output_pipe(const output_pipe&) = delete;
  output_pipe& operator=(const output_pipe&) = delete;
  ~output_pipe() {
    if (reader_.joinable()) finish();
    close(ends_[0]);
  }

  std::string path() const { return concat("/proc/self/fd/", ends_[1]); }

  std::vector<std::byte> finish() {
    close(ends_[1]);
    reader_.join();
    return std::move(bytes_);
  }

private:
  void collect() {
    std::byte part[1 << 14];
    for (ssize_t size = 0; (size = read(ends_[0], part, sizeof part)) != 0;) {
      if (size > 0) bytes_.insert(bytes_.end(), part, part + size);
      if (size < 0 && errno != EINTR) return;
    }
  }

  int ends_[2];
  std::thread reader_;
  std::vector<std::byte> bytes_;
};

bool has_undefined_symbols(std::span<const std::byte> object) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(object.data()), object.size());
  const auto file =
      llvm::cantFail(llvm::object::ObjectFile::createELFObjectFile({bytes, "kernel"}));
  return llvm::any_of(file->symbols(), [](const llvm::object::SymbolRef& symbol) {
    return llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined;
  });
}

/// The file that the dynamic loader finds for a library.
std::string path_of(const char* library) {
  const std::unique_ptr<void, int (*)(void*)> handle(dlopen(library, RTLD_LAZY), dlclose);
  link_map* map = nullptr;
  if (!handle || dlinfo(handle.get(), RTLD_DI_LINKMAP, &map) != 0)
    throw error("cannot link a kernel: ", dlerror());
  return map->l_name;
}

/// lld keeps allocators in thread-local objects. Those of the main thread are destroyed before the
/// program's global objects, which may still launch new kernels.
template <class Work> void with_live_thread_locals(const Work& work) {
  thread_local bool are_destroyed = false;
  thread_local const struct watch {
    ~watch() { are_destroyed = true; }
  } watcher;
  if (are_destroyed)
    std::thread(work).join();
  else
    work();
}

} // namespace

std::vector<std::byte> link_shared_object(std::span<const std::byte> object, bool calls_runtime) {
  const memory_file input;
  output_pipe output;
  input.write(object);

  std::vector<std::string> words{"ld.lld",         "-shared",     "--threads=1",
                                 "-znow",          "--as-needed", "--no-mmap-output-file",
                                 "--no-undefined", "-Bsymbolic",  "--eh-frame-hdr",
                                 input.path(),     "-o",          output.path()};
  if (has_undefined_symbols(object))
    for (const char* library : {LIBMVEC_SO, LIBM_SO, LIBC_SO, LIBGCC_S_SO})
      words.push_back(path_of(library));
  if (calls_runtime) words.push_back(path_of("libfalx.so.0"));
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  int status = 0;
  with_live_thread_locals([&] {
    status = lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode;
  });
  if (status != 0) throw error("cannot link a kernel: ", messages);
  return output.finish();
}

} // namespace falx::jit::elf
