// falx-compile: compiles a program's kernels ahead of time, without running the program.
#include "cache/shipped.hpp"
#include "runtime/kernels/ahead_of_time.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/setting_names.hpp"
#include "support/settings.hpp"
#include "support/thread_pool.hpp"
#include "support/version.hpp"

#include <cerrno>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>

#include <getopt.h>
#include <unistd.h>

namespace falx {
namespace {

constexpr std::string_view usage =
    R"(usage: falx-compile --target TARGET [--target TARGET]... FILE...

Compiles the kernels of programs and shared libraries into a folder FILE.falx beside each.
With that folder, they run where Falx's JIT is not installed. Name a library that defines
SYCL_EXTERNAL functions together with the files that call them.

  -t, --target TARGET  cuda:sm_70 or later, which also serves newer cards; hip:gfx90a or the
                       like; or cpu:x86-64, cpu:x86-64-v2, cpu:x86-64-v3 or cpu:x86-64-v4
  -j, --jobs N         how many kernels to compile at once; one for each CPU unless given
      --version        print Falx's version
  -h, --help           print this text
)";

constexpr std::size_t compile_stack_bytes = 64 << 20;

/// A file whose images are registered with the runtime, as loading it would have them.
class program {
public:
  explicit program(const std::string& name) {
    std::error_code failure;
    path_ = std::filesystem::canonical(name, failure);
    const std::size_t size = failure ? 0 : std::filesystem::file_size(path_, failure);
    if (failure) throw error("cannot read ", name, ": ", failure.message());
    bytes_.resize(size);
    if (!std::ifstream(path_, std::ios::binary)
             .read(reinterpret_cast<char*>(bytes_.data()), std::ssize(bytes_)))
      throw error("cannot read ", name, ": ", std::strerror(errno));

    for (const std::span<const std::byte> found : image::find_all(bytes_))
      images_.emplace_back(found, image::decode(found));
    if (images_.empty())
      throw error(name, " holds no kernel. Name a program or library that falx++ built.");
    join_passes();
  }

  /// False if some kernel that the target could run is left out.
  bool compile(const std::string& target, std::size_t jobs) {
    std::vector<loaded_image*> kernels;
    for (loaded_image& each : images_) {
      if (each.contents.kind == image::kind::library || !each.is_portable()) continue;
      if (const std::string obstacle = runtime::obstacle_on_target(each.descriptor, target);
          obstacle.empty())
        kernels.push_back(&each);
      else
        std::cerr << "falx-compile: note: kernel " << each.contents.display_name << " is not for "
                  << target << ": " << obstacle << '\n';
    }

    static thread_pool* const pool = new thread_pool({"falx-compile", jobs, compile_stack_bytes});
    std::mutex printing;
    std::size_t ended = 0;
    std::size_t done = 0;
    const char* const clear_line = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
    const auto compile_one = [&](loaded_image& kernel) {
      std::string failure;
      try {
        runtime::ship_kernel(kernel.descriptor, target, path_);
      } catch (const std::exception& cause) {
        failure = concat("falx-compile: kernel ", kernel.contents.display_name, " is left out for ",
                         target, ": ", cause.what(), '\n');
      }
      const std::lock_guard lock(printing);
      done += failure.empty();
      std::cerr << clear_line << failure;
      if (++ended < kernels.size() && *clear_line != 0)
        std::cerr << target << ": " << ended << " of " << kernels.size() << " kernels";
    };
    for (loaded_image* each : kernels) pool->add([&, each] { compile_one(*each); });
    while (!pool->drain(std::chrono::hours(1))) {
    }
    std::cout << cache::shipped_folder_of(path_) << ": " << done
              << (done == 1 ? " kernel for " : " kernels for ") << target << '\n';
    return done == kernels.size();
  }

private:
  struct loaded_image {
    loaded_image(std::span<const std::byte> bytes, image::contents decoded)
        : contents(std::move(decoded)), host_addresses(contents.symbols.size()),
          descriptor{image::format_version, static_cast<std::uint32_t>(host_addresses.size()),
                     bytes.data(), bytes.size(), host_addresses.data()} {
      image::descriptor* const self = &descriptor;
      if (is_portable()) __falx_register_images(&self, 1);
    }

    bool is_portable() const { return contents.pass.family == family::portable; }

    image::contents contents;
    std::vector<const void*> host_addresses;
    image::descriptor descriptor;
  };

  /// Loading the file would have filled these addresses in.
  void join_passes() {
    std::map<std::string, const image::descriptor*> by_name;
    for (const loaded_image& each : images_)
      by_name[image::symbol_name_of(each.contents)] = &each.descriptor;
    for (loaded_image& each : images_)
      for (std::size_t index = 0; index < each.host_addresses.size(); ++index) {
        const image::symbol& symbol = each.contents.symbols[index];
        if (symbol.kind != image::symbol_kind::other_pass) continue;
        each.host_addresses[index] = by_name[symbol.name];
        if (!each.host_addresses[index])
          throw error(path_, " has a damaged image of kernel ", each.contents.display_name);
      }
  }

  std::string path_;
  std::vector<std::byte> bytes_;
  std::deque<loaded_image> images_;
};

bool compile_all(const std::vector<std::string>& targets, std::span<char* const> files,
                 std::size_t jobs) {
  settings::warn_of_unknown_names();
  std::deque<program> programs;
  for (const char* name : files) programs.emplace_back(expand_home(name));
  bool complete = true;
  for (program& each : programs)
    for (const std::string& target : targets) complete &= each.compile(target, jobs);
  return complete;
}

} // namespace
} // namespace falx

int main(int argc, char** argv) try {
  constexpr std::array<option, 5> options{{{"jobs", required_argument, nullptr, 'j'},
                                           {"target", required_argument, nullptr, 't'},
                                           {"version", no_argument, nullptr, 'V'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {}}};
  std::vector<std::string> targets;
  std::size_t jobs = std::max(1U, std::thread::hardware_concurrency());
  for (int letter = 0;
       (letter = getopt_long(argc, argv, "t:j:h", options.data(), nullptr)) != -1;) {
    switch (letter) {
    case 't':
      for (const std::string_view target : falx::split(optarg, ',')) {
        falx::runtime::check_target(target);
        targets.emplace_back(target);
      }
      break;
    case 'j':
      jobs = falx::parse_unsigned(falx::trim(optarg)).value_or(0);
      if (jobs == 0) throw falx::setting_error("--jobs", optarg, "a number from 1");
      break;
    case 'V': std::cout << "falx-compile (Falx) " << falx::version() << '\n'; return 0;
    case 'h': std::cout << falx::usage; return 0;
    default: std::cerr << falx::usage; return 2;
    }
  }
  if (targets.empty() || optind == argc) {
    std::cerr << "falx-compile: no " << (targets.empty() ? "target" : "file") << " is given\n"
              << falx::usage;
    return 2;
  }
  return falx::compile_all(targets, {argv + optind, argv + argc}, jobs) ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << "falx-compile: " << failure.what() << '\n';
  return 1;
}
