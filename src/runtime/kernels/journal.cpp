#include "runtime/kernels/journal.hpp"

#include "cache/record.hpp"
#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/kernels/supply.hpp"
#include "runtime/kernels/tuning_budget.hpp"
#include "support/immortal.hpp"
#include "support/shared_library.hpp"

#include <filesystem>
#include <fstream>
#include <map>

namespace falx::runtime {
namespace {

constexpr std::size_t most_entries = 1024;
/// After so many runs in a row that ended before any compile did, one waits for its compiles.
constexpr std::uint32_t most_fruitless_runs = 2;

/// It survives an edit of the kernel's code, but not of its captures.
cache::key identity_of(const image::contents& image) {
  return cache::key_builder()
      .add_text(image.id_name)
      .add(image.closure_size, image.fields.size())
      .finish();
}

struct journal_entry {
  cache::key kernel;
  /// Its place among the registered images, which saves searching those.
  std::uint64_t place = 0;
  conditions assumes;
  /// How many of the fixed fields are those of the variant that a steady one came from.
  std::uint64_t base_fields = 0;
  bool is_steady = false;
  bool is_used = false;
};

struct journal {
  void load() {
    const auto stored = the_cache().load(key);
    if (!stored) return;
    cache::record_reader read(*stored);
    if (!read(duration, fruitless_runs, is_tuning)) return;
    for (journal_entry each;
         read(each.kernel, each.place, each.assumes.signature, each.assumes.fixed_fields,
              each.assumes.global_size, each.base_fields, each.is_steady);)
      entries.push_back(each);
  }

  void save() {
    cache::record_writer write;
    write(duration, fruitless_runs, is_tuning);
    for (const journal_entry& each : entries)
      write(each.kernel, each.place, each.assumes.signature, each.assumes.fixed_fields,
            each.assumes.global_size, each.base_fields, each.is_steady);
    the_cache().save(key, write.bytes);
    has_changed = false;
  }

  cache::key key{};
  std::uint64_t duration = 0;
  std::uint32_t fruitless_runs = 0;
  /// The last run left a contest open.
  bool is_tuning = false;
  std::vector<journal_entry> entries;
  bool has_changed = false;
  bool was_awaited = false;
};

struct journal_shelf {
  std::mutex mutex;
  /// A journal with no key is kept for no one.
  std::map<const device_impl*, journal> by_device;
  std::map<const image::descriptor*, std::uint64_t> places;
};

journal_shelf& journals() {
  static immortal<journal_shelf> only;
  return *only;
}

void close_journals() {
  const std::lock_guard lock(journals().mutex);
  for (auto& [device, each] : journals().by_device) {
    const std::uint32_t fruitless = ends_without_progress() ? each.fruitless_runs + 1 : 0;
    const bool has_lost =
        std::erase_if(each.entries, [](const journal_entry& entry) { return !entry.is_used; }) != 0;
    const std::uint64_t duration = tuning_budget::elapsed();
    if (each.entries.empty() && !has_lost) continue;
    if (!each.has_changed && !has_lost && fruitless == each.fruitless_runs &&
        each.is_tuning == tuning_budget::is_unfinished() &&
        std::max(duration, each.duration) < 2 * std::min(duration, each.duration))
      continue;
    each.fruitless_runs = fruitless;
    each.duration = duration;
    each.is_tuning = tuning_budget::is_unfinished();
    each.save();
  }
}

cache::key journal_key(const compiler_setup& setup) {
  std::ifstream arguments("/proc/self/cmdline");
  std::error_code ignored;
  return cache::key_builder()
      .add_text("journal")
      .add(setup.key)
      .add_text(std::filesystem::read_symlink("/proc/self/exe", ignored).native())
      .add_text(std::string(std::istreambuf_iterator<char>(arguments), {}))
      .finish();
}

/// Null if the program no longer has it.
image::descriptor* find_kernel(const journal_entry& entry,
                               std::span<image::descriptor* const> images,
                               const device_kind& device) {
  // An edit that adds or removes kernels moves the others a little.
  constexpr std::uint64_t reach = 16;
  for (std::uint64_t step = 0; step < 2 * reach; ++step)
    if (const std::uint64_t at =
            step % 2 == 0 ? entry.place + step / 2 : entry.place - step / 2 - 1;
        at < images.size() && stands_alone(*images[at], device) &&
        identity_of(contents_of(pass_for(*images[at], device))) == entry.kernel)
      return images[at];
  return nullptr;
}

void foresee(variant_table& table, const linked_kernel& kernel, const journal_entry& entry,
             const compiler_setup& setup) {
  conditions general{entry.assumes.signature, entry.assumes.fixed_fields};
  general.fixed_fields.resize(entry.base_fields);
  const code_build first(table, kernel, std::move(general), setup);
  const variant* base = table.find(first.assumes());
  if (!base) base = &add_variant(first, first.compile());
  // Code that may round differently must come with the same launch in every run.
  if (entry.is_steady && !base->best.load()->traits.relaxed_arithmetic &&
      !table.find(entry.assumes))
    add_steady_variant({table, kernel, entry.assumes, setup}, *base, false);
}

} // namespace

void replay_journal(context_impl& context, device_impl& device) try {
  std::unique_lock lock(journals().mutex);
  const auto [place, is_new] = journals().by_device.try_emplace(&device);
  if (!is_new || !device.isa() || !jit_is_installed() || !the_cache().enabled() ||
      background_threads() == 0)
    return;
  const compiler_setup setup(device);
  if (setup.is_observed()) return;
  [[maybe_unused]] static const bool is_registered = (before_exit(close_journals), true);
  journal& own = place->second;
  own.key = journal_key(setup);
  own.load();
  tuning_budget::expect(own.duration);
  const std::vector<journal_entry> entries = own.entries;
  const bool is_overdue = own.fruitless_runs >= most_fruitless_runs;
  lock.unlock();
  if (entries.empty() || is_called_by_dynamic_loader()) return;

  std::vector<std::function<void()>> jobs;
  with_registered_images([&](std::span<image::descriptor* const> images) {
    for (const journal_entry& entry : entries) {
      image::descriptor* const image = find_kernel(entry, images, kind_of(device));
      if (!image) continue;
      const linked_kernel& kernel = link(*image, kind_of(device));
      variant_table& table = variant_table::of(context, device, kernel);
      table.is_known = true;
      if (table.specialises)
        jobs.emplace_back([hold = table_hold(table), &kernel, entry, setup] {
          foresee(*hold.table, kernel, entry, setup);
        });
    }
  });
  if (is_overdue) stop_compiling_in_background();
  for (std::function<void()>& job : jobs) compile_later(urgency::foreseen, std::move(job));
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): a launch will report the cause
}

void await_challengers(const device_impl& device) {
  std::unique_lock lock(journals().mutex);
  journal& own = journals().by_device[&device];
  if (!own.is_tuning || std::exchange(own.was_awaited, true)) return;
  lock.unlock();
  const std::uint64_t start = trace::now();
  wait_for_background(
      std::chrono::nanoseconds(static_cast<std::int64_t>(tuning_budget::left() / 2)));
  tuning_budget::spend(static_cast<double>(trace::now() - start));
}

void note_in_journal(const variant_table& table, const linked_kernel& kernel, const variant& used) {
  if (!kernel.descriptor || !kernel.constants.empty() || !kernel.libraries.empty() ||
      !kernel.globals.empty())
    return;
  journal_shelf& shelf = journals();
  std::unique_lock lock(shelf.mutex);
  const auto found = shelf.by_device.find(table.device.get());
  if (found == shelf.by_device.end() || found->second.key == cache::key{}) return;
  journal& own = found->second;
  const cache::key identity = identity_of(*kernel.image);
  const auto known = std::ranges::find_if(own.entries, [&](const journal_entry& each) {
    return each.kernel == identity && each.assumes == used.assumes;
  });
  if (known != own.entries.end()) {
    known->is_used = true;
    return;
  }
  if (own.entries.size() == most_entries) return;
  if (!shelf.places.contains(kernel.descriptor))
    for (std::uint64_t place = 0; const image::descriptor* each : registered_images())
      shelf.places[each] = place++;
  own.entries.push_back({identity, shelf.places[kernel.descriptor], used.assumes, used.base_fields,
                         used.is_steady, true});
  // The process may be killed.
  const bool is_to_be_saved = std::exchange(own.has_changed, true);
  lock.unlock();
  if (!is_to_be_saved)
    compile_later(urgency::trial, [&own] {
      const std::lock_guard saving(journals().mutex);
      own.save();
    });
}

} // namespace falx::runtime
