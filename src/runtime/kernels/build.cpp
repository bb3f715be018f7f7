#include "runtime/kernels/build.hpp"

#include "cache/store.hpp"
#include "runtime/kernels/ahead_of_time.hpp"
#include "runtime/kernels/cached_form.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/trace/span.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>

namespace falx::runtime {
namespace {

const cache::store& the_cache() {
  static immortal<cache::store> store(cache::store::from_settings());
  return *store;
}

cache::key key_of(const jit::request& request, const linked_kernel& kernel,
                  std::span<const std::byte> constants) {
  cache::key_builder key;
  describe_compiler(request, key);
  return key.add(kernel.digest, request.facts.shape)
      .add_bytes(std::as_bytes(std::span(request.facts.constants)))
      .add_bytes(std::as_bytes(std::span(request.facts.pointers)))
      .add_bytes(constants)
      .finish();
}

std::string describe(const abi::facts& facts) {
  std::vector<std::string> parts;
  if (const auto& size = facts.shape.local_size; size[0] != 0)
    parts.push_back(concat("groups of ", size[0], 'x', size[1], 'x', size[2]));
  if (facts.shape.narrow) parts.emplace_back("32-bit ids");
  if (facts.shape.folded_grid) parts.emplace_back("folded grid");
  if (!facts.pointers.empty()) parts.push_back(concat(facts.pointers.size(), " known pointers"));
  if (!facts.constants.empty()) parts.push_back(concat(facts.constants.size(), " constants"));
  return parts.empty() ? "general" : join(parts, ", ");
}

/// Empty unless FALX_DUMP is set.
std::string dump_prefix(const image::contents& image, const cache::key& key) {
  const auto folder = settings::text("FALX_DUMP");
  if (!folder) return {};
  std::error_code ignored; // Each file that cannot be written gets a warning.
  std::filesystem::create_directories(*folder, ignored);
  std::string name = image.display_name.substr(0, 80);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return concat(*folder, '/', name, '-', cache::to_hex(key).substr(0, 8));
}

built_kernel load(context_impl& context, device_impl& device, const jit::compiled_kernel& code) {
  built_kernel result{.traits = code.traits};
  ur_device_handle_t handle = device.handle();
  std::size_t size = code.code.size();
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(code.code.data());
  FALX_UR(device, urProgramCreateWithBinary, context.handle(), 1, &handle, &size, &bytes, nullptr,
          result.program.out());
  FALX_UR(device, urProgramBuild, context.handle(), result.program.get(), nullptr);
  FALX_UR(device, urKernelCreate, result.program.get(), code.entry_name.c_str(),
          result.kernel.out());
  return result;
}

/// What the driver has made of the code. Keeping that spares the next run the driver's own
/// compiler.
std::vector<std::byte> machine_code_of(const built_kernel& built, device_impl& device) {
  std::size_t size = 0;
  FALX_UR(device, urProgramGetInfo, built.program.get(), UR_PROGRAM_INFO_BINARY_SIZES, sizeof size,
          &size, nullptr);
  std::vector<std::byte> code(size);
  std::byte* start = code.data();
  FALX_UR(device, urProgramGetInfo, built.program.get(), UR_PROGRAM_INFO_BINARIES, sizeof start,
          &start, nullptr);
  return code;
}

void dump_resources(const built_kernel& built, device_impl& device, const std::string& prefix) {
  std::uint32_t registers = 0;
  urKernelGetInfo(built.kernel.get(), UR_KERNEL_INFO_NUM_REGS, sizeof registers, &registers,
                  nullptr);
  const abi::kernel_traits& traits = built.traits;
  const std::string text = concat("device: ", device.description(), "\nregisters: ", registers,
                                  "\nsub-group size: ", traits.sub_group_size,
                                  "\nstatic local bytes: ", traits.static_local_bytes,
                                  "\nwork-items a thread: ", traits.items_per_thread,
                                  "\nwork-groups a block: ", traits.groups_per_block, '\n');
  if (std::FILE* file = std::fopen((prefix + ".txt").c_str(), "we")) {
    std::fputs(text.c_str(), file);
    std::fclose(file);
  }
}

void add_program(jit::request& request, const linked_kernel& kernel,
                 std::span<const std::byte> constants) {
  for (image::descriptor* library : kernel.libraries)
    request.libraries.push_back(&contents_of(*library));
  for (const linked_kernel::constant& each : kernel.constants) {
    const auto value = constants.first(each.symbol->size);
    request.constants.push_back({each.user, each.symbol->name, {value.begin(), value.end()}});
    constants = constants.subspan(value.size());
  }
}

built_kernel obtain(context_impl& context, device_impl& device, const linked_kernel& kernel,
                    const abi::facts& facts, const abi::hints& hints,
                    std::span<const std::byte> constants) {
  const auto start = std::chrono::steady_clock::now();
  const std::uint64_t traced_from = trace::now();
  const auto note = [&](log::topic topic, const char* action) {
    if (trace::enabled())
      trace::add_span("jit", concat(action, kernel.image->display_name), traced_from);
    const auto time = std::chrono::steady_clock::now() - start;
    log::note(topic, action, kernel.image->display_name, " for ", device.label(), " in ",
              time / std::chrono::milliseconds(1), " ms (", describe(facts), ')');
  };
  jit::request request{.image = kernel.image, .facts = facts, .hints = hints};
  aim_at(device, request);
  const cache::key key = key_of(request, kernel, constants);
  request.dump_prefix = dump_prefix(*kernel.image, key);
  const bool dumps = !request.dump_prefix.empty();

  const auto reuse = [&]() -> std::optional<built_kernel> {
    const auto code = dumps ? std::nullopt : unpack(the_cache().load(key));
    if (!code) return std::nullopt;
    built_kernel built = load(context, device, *code);
    note(log::topic::cache, "loaded ");
    return built;
  };
  if (auto built = reuse()) return std::move(*built);
  const cache::file_lock reservation = the_cache().reserve(key);
  if (auto built = reuse()) return std::move(*built);

  add_program(request, kernel, constants);
  const auto shipped = dumps ? std::nullopt : find_shipped(kernel, request);
  jit::compiled_kernel code = shipped ? *shipped : run_jit(request);
  built_kernel built = load(context, device, code);
  code.code = machine_code_of(built, device);
  the_cache().save(key, pack(code));
  if (dumps) dump_resources(built, device, request.dump_prefix);
  note(shipped ? log::topic::cache : log::topic::jit, shipped ? "took the shipped " : "compiled ");
  return built;
}

} // namespace

built_kernel build_kernel(context_impl& context, device_impl& device, const linked_kernel& kernel,
                          const abi::facts& facts, const abi::hints& hints,
                          std::span<const std::byte> constants) {
  try {
    return obtain(context, device, kernel, facts, hints, constants);
  } catch (const error& cause) {
    fail(errc::build, "cannot compile kernel ", kernel.image->display_name, " for ",
         device.description(), ": ", cause.what());
  }
}

} // namespace falx::runtime
