#include "runtime/kernels/build.hpp"

#include "abi/group_size.hpp"
#include "cache/store.hpp"
#include "runtime/kernels/ahead_of_time.hpp"
#include "runtime/kernels/cached_form.hpp"
#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/printing/reports.hpp"
#include "runtime/trace/span.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <filesystem>

namespace falx::runtime {
namespace {

/// Of a looped kernel on a CPU, so that a thread that is held up leaves work for the others.
constexpr std::size_t groups_per_thread = 4;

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

void measure(variant& fresh, device_impl& device, const image::contents& image) {
  ur_kernel_handle_t kernel = fresh.kernel.get();
  FALX_UR(device, urKernelGetGroupInfo, kernel, device.handle(),
          UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE, sizeof fresh.max_group_size, &fresh.max_group_size,
          nullptr);

  fresh.resident_groups = device.limits().compute_units * groups_per_thread;
  if ((device.target().flags & UR_FALX_TARGET_FLAG_SPLITS_RANGES) != 0) return;
  const auto resident_groups = [&](std::size_t size) {
    std::uint32_t groups = 0;
    const ur_result_t result =
        urKernelSuggestMaxCooperativeGroupCount(kernel, device.handle(), 1, &size, 0, &groups);
    // Not every driver can tell.
    if (result == UR_RESULT_ERROR_UNSUPPORTED_FEATURE)
      groups = device.limits().compute_units * groups_per_thread;
    else
      ur::check(result, "urKernelSuggestMaxCooperativeGroupCount", device);
    return groups;
  };
  if (image.kind == image::kind::looped)
    fresh.resident_groups = std::max(1U, resident_groups(fresh.traits.local_size[0]));
  if (image.kind == image::kind::range)
    fresh.best_group_size = abi::best_group_size(
        std::min<std::size_t>(fresh.max_group_size, device.model().gpu->range_block),
        fresh.traits.sub_group_size, resident_groups);
}

/// What the driver has made of the code. Keeping that spares the next run the driver's own
/// compiler.
std::vector<std::byte> machine_code_of(const variant& built, device_impl& device) {
  std::size_t size = 0;
  FALX_UR(device, urProgramGetInfo, built.program.get(), UR_PROGRAM_INFO_BINARY_SIZES, sizeof size,
          &size, nullptr);
  std::vector<std::byte> code(size);
  std::byte* start = code.data();
  FALX_UR(device, urProgramGetInfo, built.program.get(), UR_PROGRAM_INFO_BINARIES, sizeof start,
          &start, nullptr);
  return code;
}

void dump_resources(const variant& built, device_impl& device, const std::string& prefix) {
  std::uint32_t registers = 0;
  urKernelGetInfo(built.kernel.get(), UR_KERNEL_INFO_NUM_REGS, sizeof registers, &registers,
                  nullptr);
  const abi::kernel_traits& traits = built.traits;
  const std::string text = concat("device: ", device.description(), "\nregisters: ", registers,
                                  "\nsub-group size: ", traits.sub_group_size,
                                  "\nstatic local bytes: ", traits.static_local_bytes,
                                  "\nwork-items a thread: ", traits.items_per_thread,
                                  "\nwork-groups a block: ", traits.groups_per_block, '\n');
  write_or_warn("FALX_DUMP", prefix + ".txt", text);
}

} // namespace

template <class Step> auto variant_build::or_fail(const Step& step) const {
  try {
    return step();
  } catch (const error& cause) {
    fail(errc::build, "cannot compile kernel ", kernel_.image->display_name, " for ",
         table_.device->description(), ": ", cause.what());
  }
}

variant_build::variant_build(variant_table& table, const linked_kernel& kernel,
                             const signature& seen, std::vector<abi::constant_fact> fixed_fields)
    : table_(table), kernel_(kernel), signature_(seen),
      request_{.image = kernel.image,
               .libraries = kernel.libraries,
               .facts = facts_of(seen, table.pointer_offsets),
               .hints = seen.hints} {
  request_.facts.constants = std::move(fixed_fields);
  auto value = table.constants.begin();
  for (const linked_kernel::constant& each : kernel.constants) {
    request_.constants.push_back(
        {each.user, each.symbol->name, {value, value + each.symbol->size}});
    value += each.symbol->size;
  }
  or_fail([&] {
    aim_at(*table.device, request_);
    key_ = key_of(request_, kernel, table.constants);
    request_.dump_prefix = dump_prefix(*kernel.image, key_);
  });
}

std::unique_ptr<variant> variant_build::load(const jit::compiled_kernel& code) const {
  auto fresh = std::make_unique<variant>();
  fresh->signature = signature_;
  fresh->fixed_fields = request_.facts.constants;
  fresh->traits = code.traits;
  device_impl& device = *table_.device;
  ur_context_handle_t context = table_.context.handle();
  ur_device_handle_t handle = device.handle();
  std::size_t size = code.code.size();
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(code.code.data());
  FALX_UR(device, urProgramCreateWithBinary, context, 1, &handle, &size, &bytes, nullptr,
          fresh->program.out());
  FALX_UR(device, urProgramBuild, context, fresh->program.get(), nullptr);
  FALX_UR(device, urKernelCreate, fresh->program.get(), code.entry_name.c_str(),
          fresh->kernel.out());
  if (code.traits.reports) fresh->report = report_buffer_of(table_.context, device);
  measure(*fresh, device, *kernel_.image);
  return fresh;
}

void variant_build::note(bool compiled, const char* action, std::uint64_t start) const {
  const std::string& name = kernel_.image->display_name;
  if (trace::enabled()) trace::add_span("jit", concat(action, name), start);
  log::note(compiled ? log::topic::jit : log::topic::cache, action, name, " for ",
            table_.device->label(), " in ", (trace::now() - start) / 1'000'000, " ms (",
            describe(request_.facts), ')');
}

std::unique_ptr<variant> variant_build::from_cache() const {
  if (!request_.dump_prefix.empty()) return nullptr;
  const std::uint64_t start = trace::now();
  const auto code = or_fail([&] { return unpack(the_cache().load(key_)); });
  if (!code) return nullptr;
  // A driver may finish the code with a compiler of its own.
  const default_float_mode mode;
  std::unique_ptr<variant> fresh = load(*code);
  note(false, "loaded ", start);
  return fresh;
}

std::unique_ptr<variant> variant_build::compile() const {
  return or_fail([&] {
    const std::uint64_t start = trace::now();
    const cache::file_lock reservation = the_cache().reserve(key_);
    if (std::unique_ptr<variant> cached = from_cache()) return cached;

    const bool dumps = !request_.dump_prefix.empty();
    const auto shipped = dumps ? std::nullopt : find_shipped(kernel_, request_);
    jit::compiled_kernel code = shipped ? *shipped : run_jit(request_);
    std::unique_ptr<variant> fresh = load(code);
    code.code = machine_code_of(*fresh, *table_.device);
    the_cache().save(key_, pack(code));
    if (dumps) dump_resources(*fresh, *table_.device, request_.dump_prefix);
    note(!shipped, shipped ? "took the shipped " : "compiled ", start);
    return fresh;
  });
}

} // namespace falx::runtime
