#include "runtime/kernels/build.hpp"

#include "abi/group_size.hpp"
#include "cache/record.hpp"
#include "runtime/kernels/ahead_of_time.hpp"
#include "runtime/kernels/cached_form.hpp"
#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/kernels/shipped_variants.hpp"
#include "runtime/printing/reports.hpp"
#include "runtime/trace/span.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"

#include <algorithm>
#include <filesystem>

namespace falx::runtime {
namespace {

/// Of a looped kernel on a CPU, so that a thread that is held up leaves work for the others.
constexpr std::size_t groups_per_thread = 4;

std::string describe(const jit::request& request) {
  const abi::facts& facts = request.facts;
  std::vector<std::string> parts;
  if (const auto [x, y, z] = facts.global_size; x != 0)
    parts.push_back(concat("a range of ", x, 'x', y, 'x', z));
  if (const auto& size = facts.shape.local_size; size[0] != 0)
    parts.push_back(concat("groups of ", size[0], 'x', size[1], 'x', size[2]));
  if (facts.shape.narrow) parts.emplace_back("32-bit ids");
  if (facts.shape.folded_grid) parts.emplace_back("folded grid");
  if (!facts.pointers.empty()) parts.push_back(concat(facts.pointers.size(), " known pointers"));
  if (!facts.constants.empty()) parts.push_back(concat(facts.constants.size(), " constants"));
  if (request.plan) parts.push_back(describe(*request.plan));
  return parts.empty() ? "general" : join(parts, ", ");
}

void measure(loaded_code& fresh, device_impl& device, const image::contents& image) {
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
  if (image.kind == image::kind::range || fresh.traits.ungrouped)
    fresh.best_group_size = abi::best_group_size(
        std::min<std::size_t>(fresh.max_group_size, device.model().gpu->range_block),
        fresh.traits.sub_group_size, resident_groups);
}

/// What the driver has made of the code. Keeping that spares the next run the driver's own
/// compiler.
std::vector<std::byte> machine_code_of(const loaded_code& built, device_impl& device) {
  std::size_t size = 0;
  FALX_UR(device, urProgramGetInfo, built.program.get(), UR_PROGRAM_INFO_BINARY_SIZES, sizeof size,
          &size, nullptr);
  std::vector<std::byte> code(size);
  std::byte* start = code.data();
  FALX_UR(device, urProgramGetInfo, built.program.get(), UR_PROGRAM_INFO_BINARIES, sizeof start,
          &start, nullptr);
  return code;
}

void dump_resources(const loaded_code& built, device_impl& device, const std::string& prefix) {
  const abi::kernel_traits& traits = built.traits;
  const std::string text =
      concat("device: ", device.description(), "\nregisters: ", registers_of(built),
             "\nsub-group size: ", traits.sub_group_size,
             "\nstatic local bytes: ", traits.static_local_bytes,
             "\nwork-items a thread: ", traits.items_per_thread,
             "\nwork-groups a block: ", traits.groups_per_block, '\n');
  write_or_warn("FALX_DUMP", prefix + ".txt", text);
}

template <class Step>
auto or_fail(const linked_kernel& kernel, const device_impl& device, const Step& step) {
  try {
    return step();
  } catch (const error& cause) {
    fail(errc::build, "cannot compile kernel ", kernel.image->display_name, " for ",
         device.description(), ": ", cause.what());
  }
}

} // namespace

std::uint32_t registers_of(const loaded_code& code) {
  std::uint32_t registers = 0;
  urKernelGetInfo(code.kernel.get(), UR_KERNEL_INFO_NUM_REGS, sizeof registers, &registers,
                  nullptr);
  return registers;
}

std::size_t private_bytes_of(const loaded_code& code, const device_impl& device) {
  std::size_t bytes = 0;
  urKernelGetGroupInfo(code.kernel.get(), device.handle(), UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE,
                       sizeof bytes, &bytes, nullptr);
  return bytes;
}

std::string dump_prefix(const std::string& folder, const image::contents& image,
                        const cache::key& key) {
  if (folder.empty()) return {};
  std::error_code ignored; // Each file that cannot be written gets a warning.
  std::filesystem::create_directories(folder, ignored);
  std::string name = image.display_name.substr(0, 80);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return concat(folder, '/', name, '-', cache::to_hex(key).substr(0, 8));
}

const cache::store& the_cache() {
  static immortal<cache::store> store(cache::store::from_settings());
  return *store;
}

compiler_setup::compiler_setup(const device_impl& device)
    : dump_folder(settings::text("FALX_DUMP").value_or("")),
      may_tune(settings::flag("FALX_TUNE").value_or(true)),
      ships(settings::flag("FALX_SHIP").value_or(false)) {
  aim_at(device, request);
  cache::key_builder description;
  describe_compiler(request, description);
  key = description.finish();
}

bool compiler_setup::is_observed() const {
  return !dump_folder.empty() || ships || request.checked || request.plan ||
         request.demand.factor != 0 || request.demand.lanes != 0;
}

bool compiler_setup::tunes() const {
  return may_tune && !request.checked && !request.plan && request.demand.factor == 0;
}

code_build::code_build(variant_table& table, const linked_kernel& kernel, conditions assumed)
    : code_build(table, kernel, std::move(assumed),
                 or_fail(kernel, *table.device, [&] { return compiler_setup(*table.device); })) {}

code_build::code_build(variant_table& table, const linked_kernel& kernel, conditions assumed,
                       compiler_setup setup)
    : table_(table), kernel_(kernel), assumes_(std::move(assumed)), setup_(std::move(setup)),
      request_(setup_.request) {
  request_.image = kernel.image;
  request_.libraries = kernel.libraries;
  request_.addresses = kernel.addresses;
  request_.parts = kernel.parts;
  request_.equal_fields = kernel.equal_fields;
  request_.facts = facts_of(assumes_, table.pointer_offsets);
  request_.hints = assumes_.signature.hints;
  auto value = table.constants.begin();
  for (const linked_kernel::constant& each : kernel.constants) {
    request_.constants.push_back(
        {each.user, each.symbol->name, {value, value + each.symbol->size}});
    value += each.symbol->size;
  }
  // The checks' reports name the kernel by its line.
  key_ = cache::key_builder()
             .add(setup_.key, request_.checked ? kernel.digest : kernel.movable_digest,
                  assumes_.signature, assumes_.global_size, request_.plan.has_value(),
                  request_.plan.value_or(jit::plan{}))
             .add_bytes(std::as_bytes(std::span(assumes_.fixed_fields)))
             .add_bytes(table.constants)
             .finish();
  final_key_ = key_;
  request_.dump_prefix = dump_prefix(setup_.dump_folder, *kernel.image, key_);
}

code_build code_build::with_plan(const jit::plan& plan) const {
  compiler_setup planned = setup_;
  planned.request.plan = plan;
  return {table_, kernel_, assumes_, std::move(planned)};
}

code_build code_build::as_draft(jit::drafting allowed) const {
  code_build draft = *this;
  draft.request_.drafting = allowed;
  draft.key_ = cache::key_builder().add_text("draft").add(final_key_).finish();
  return draft;
}

std::unique_ptr<loaded_code> code_build::load(const jit::compiled_kernel& code) const {
  // A driver may finish the code with a compiler of its own.
  const default_float_mode mode;
  auto fresh = std::make_unique<loaded_code>();
  fresh->traits = code.traits;
  fresh->folded_grid = request_.facts.shape.folded_grid;
  fresh->plan = code.plan;
  fresh->other_plans = code.other_plans;
  fresh->is_draft = code.is_draft;
  fresh->digest = cache::hash(code.code);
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
  if (trace::summary()) {
    fresh->registers = registers_of(*fresh);
    fresh->private_bytes = private_bytes_of(*fresh, device);
  }
  return fresh;
}

void code_build::finish(const jit::compiled_kernel& code, bool compiled, const char* action,
                        std::uint64_t start) const {
  if (setup_.ships && kernel_.constants.empty()) ship_variant(kernel_, request_, assumes_, code);
  const std::string& name = kernel_.image->display_name;
  if (trace::enabled()) trace::add_span("jit", concat(action, name), start);
  if (compiled && trace::summary())
    trace::summary()->add_compile(trace::as_profiled(*table_.device), name, trace::now() - start);
  log::note(compiled ? log::topic::jit : log::topic::cache, action, name, " for ",
            table_.device->label(), " in ", (trace::now() - start) / 1'000'000, " ms (",
            describe(request_), code.is_draft ? ", a draft)" : ")");
}

std::unique_ptr<loaded_code> code_build::from_cache() const {
  if (!request_.dump_prefix.empty()) return nullptr;
  return or_fail(kernel_, *table_.device, [&]() -> std::unique_ptr<loaded_code> {
    const std::uint64_t start = trace::now();
    const auto entry = the_cache().load(key_);
    if (!entry) return nullptr;
    cache::record_reader read(*entry);
    auto code = read_with_plans(read);
    if (!code) return nullptr;
    code->is_draft = key_ != final_key_;
    std::unique_ptr<loaded_code> fresh = load(*code);
    finish(*code, false, "loaded ", start);
    return fresh;
  });
}

std::unique_ptr<loaded_code> code_build::compile() const {
  return or_fail(kernel_, *table_.device, [&] {
    const std::uint64_t start = trace::now();
    // Whoever holds the entry may be waiting for the dynamic loader's lock.
    exit_allowed while_waiting;
    const cache::file_lock reservation =
        is_called_by_dynamic_loader() ? cache::store().reserve(key_) : the_cache().reserve(key_);
    while_waiting.go_on();
    if (std::unique_ptr<loaded_code> cached = from_cache()) return cached;

    const bool dumps = !request_.dump_prefix.empty();
    const auto shipped =
        dumps || !kernel_.descriptor ? std::nullopt : find_shipped(kernel_, request_);
    jit::compiled_kernel code =
        shipped ? *shipped : unless_exiting([&] { return run_jit(request_); });
    std::unique_ptr<loaded_code> fresh = load(code);
    code.code = machine_code_of(*fresh, *table_.device);
    fresh->digest = cache::hash(code.code);
    cache::record_writer entry;
    write_with_plans(entry, code);
    the_cache().save(code.is_draft ? key_ : final_key_, entry.bytes);
    if (!code.is_draft) note_progress();
    if (dumps) dump_resources(*fresh, *table_.device, request_.dump_prefix);
    finish(code, !shipped, shipped ? "took the shipped " : "compiled ", start);
    return fresh;
  });
}

} // namespace falx::runtime
