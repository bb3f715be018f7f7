#include "runtime/kernels/jit_library.hpp"

#include "abi/launch.hpp"
#include "cache/file.hpp"
#include "jit/settings.hpp"
#include "support/check_level.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"
#include "support/processor.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"
#include "support/toolkits.hpp"

#include <atomic>

#include <fcntl.h>
#include <unistd.h>

#include <gnu/libc-version.h>

namespace falx::runtime {
namespace {

std::string beside_jit(const char* name) { return concat(own_folder(), "/falx/", name); }

std::array<char, 32> read_build_id() {
  std::array<char, 32> id{};
  cache::file::open(beside_jit(jit::build_id_name), O_RDONLY).read_value(0, id);
  return id;
}

jit::entry_point& load_jit() {
  const std::string path = beside_jit(jit::library_name);
  if (!jit_is_installed())
    throw error(path, " is not installed, and the program ships no code for this device. Install ",
                "the JIT, or run falx-compile on the program.");
  log::note(log::topic::jit, "loading ", path);
  const shared_library library(path);
  library.keep_loaded();
  auto* entry = library.find<jit::entry_point>(jit::entry_point_name);
  if (!entry) throw error(path, " is not Falx's JIT");
  return *entry;
}

} // namespace

std::string find_maths_library(jit::instruction_set isa) {
  // Each build of a kernel asks, and a search reads many folders.
  if (isa == jit::instruction_set::ptx) {
    static immortal<std::string> found(find_libdevice().value_or(""));
    return settings::text("FALX_LIBDEVICE").value_or(*found);
  }
  if (isa == jit::instruction_set::amdgpu) {
    static immortal<std::string> found(find_ocml().value_or(""));
    return settings::text("FALX_OCML").value_or(*found);
  }
  return {};
}

bool jit_is_installed() {
  static const bool found = access(beside_jit(jit::library_name).c_str(), F_OK) == 0;
  return found;
}

void aim_at(const device_impl& device, jit::request& request) {
  const ur_falx_target_t& target = device.target();
  if (!device.isa())
    fail(errc::kernel_not_supported, "Falx cannot compile kernels for ", device.description());
  request.isa = *device.isa();
  request.options = {target.arch, target.driverVersion, find_maths_library(request.isa)};
  request.demand = jit::demand_from_settings(request.isa);
  if (const auto text = settings::text("FALX_PLAN"))
    request.plan = jit::parse_plan("FALX_PLAN", *text);
  if (request.isa == jit::instruction_set::x86_64) {
    request.options.arch = to_lower(settings::text("FALX_CPU_ARCH").value_or(target.arch));
    request.options.runs_grid = device.model().gpu != nullptr;
    request.checked = wanted_check_level() != check_level::off;
  }
  const std::string watched = to_lower(settings::text("FALX_DUMP_AFTER").value_or(""));
  for (const std::string_view name : split(watched, ',')) request.watched_passes.emplace_back(name);
}

void describe_compiler(const jit::request& request, cache::key_builder& key) {
  static const auto build_id = read_build_id();
  const jit::target_options& options = request.options;
  // A CPU's code calls the C library's maths, and a cluster's nodes may share a cache.
  key.add_text(gnu_get_libc_version());
  key.add(abi::version, build_id, request.isa, options.driver_version, options.runs_grid)
      .add_text(options.arch);
  key.add(request.demand, request.checked);
  if (request.isa == jit::instruction_set::x86_64 && options.arch.empty()) {
    // A home folder may be shared by unlike machines.
    static const auto cpu = processor::fingerprint();
    key.add(cpu);
  }
  if (!options.maths_library.empty()) {
    const struct stat library = cache::file::open(options.maths_library, O_RDONLY).status();
    key.add(library.st_size, library.st_mtime);
  }
}

jit::compiled_kernel run_jit(const jit::request& request) {
  // No lock: a library's constructor, which holds the dynamic linker's, may be compiling too.
  static std::atomic<jit::entry_point*> entry = nullptr;
  if (!entry) entry = &load_jit();
  jit::compiled_kernel result;
  std::string failure;
  if (!(*entry)(request, result, failure)) throw error(failure);
  return result;
}

} // namespace falx::runtime
