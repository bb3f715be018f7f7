// The functions that checked kernels call. A mistake ends the process.
#include "runtime/check/check.hpp"
#include "runtime/check/ledger.hpp"
#include "runtime/check/race_finder.hpp"

#include "abi/reports.hpp"
#include "support/error.hpp"
#include "support/loaded_object.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <mutex>
#include <utility>

#include <dlfcn.h>
#include <unistd.h>

namespace falx::runtime::check {
namespace {

/// Unless the level is full, races are sought in every group until a kernel has made so many
/// accesses that could race. That takes a fraction of a second. Then one group in a stride is
/// watched. The stride is prime, so repeated launches come to every group in turn.
constexpr std::uint64_t accesses_watched_in_full = 1 << 24;
constexpr std::uint64_t watched_group_stride = 251;

using ids = std::array<std::uint64_t, 3>;

const char* verb_of(std::uint32_t flags) {
  return (flags & abi::access_writes) != 0 ? "writes" : "reads";
}

std::string at(const char* place) { return *place != 0 ? concat(" at ", place) : ""; }

std::string hexadecimal(std::uint64_t value) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

constexpr const char* usm_kind = "a USM allocation";

struct object {
  abi::extent extent{};
  const char* kind = nullptr; ///< Null if there is no object.
  bool is_freed = false;
};

/// One thread's share of a launch.
class checked_run {
public:
  checked_run(abi::checked_kernel& kernel, const abi::launch_block& launch, const void* closure,
              void* workspace)
      : kernel_(kernel), launch_(launch), closure_(closure), workspace_(workspace),
        accessors_offset_((kernel.exported->static_local_bytes + abi::max_alignment - 1) /
                          abi::max_alignment * abi::max_alignment),
        items_(launch.local_size[0] * launch.local_size[1] * launch.local_size[2]) {
    if (wanted() == level::off) report("", {}, "FALX_CHECK was set after the program had started");
    const auto* tail = reinterpret_cast<const std::uint64_t*>(
        static_cast<const std::byte*>(closure) + abi::tail_offset(kernel.closure_size));
    for (const abi::slot_extent& slot :
         std::span(reinterpret_cast<const abi::slot_extent*>(tail + 1), *tail)) {
      if (slot.is_local)
        slots_.push_back(
            {{address_of(workspace) + accessors_offset_ + slot.extent.start, slot.extent.bytes},
             "a local accessor"});
      else if (slot.extent.start != 0)
        slots_.push_back({slot.extent, "an accessor"});
    }
    // A buffer comes before its sub-buffers.
    std::ranges::sort(slots_, std::greater(), [](const object& each) { return each.extent.bytes; });
  }

  void run(std::uint64_t first, std::uint64_t last) {
    if (kernel_.may_race == 0) return run_unwatched(first, last);
    while (first < last && (wanted() == level::full ||
                            std::atomic_ref(kernel_.watched_accesses) < accesses_watched_in_full))
      run_watched(first++);

    // The last group is the likeliest to differ from the rest.
    const std::uint64_t groups =
        launch_.group_count[0] * launch_.group_count[1] * launch_.group_count[2];
    if (first < last && last == groups && groups > watched_group_stride) run_watched(--last);
    const std::uint64_t before = std::atomic_ref(kernel_.sampled_groups).fetch_add(last - first);
    for (std::uint64_t next = first + watched_group_stride - 1 - before % watched_group_stride;
         next < last; next += watched_group_stride) {
      run_unwatched(first, next);
      run_watched(next);
      first = next + 1;
    }
    run_unwatched(first, last);
  }

  object object_at(std::uint64_t address) const {
    for (const object& slot : slots_)
      if (holds(slot.extent, address)) return slot;
    if (const auto block = find_usm(address)) return {block->extent, usm_kind, block->is_freed};

    const std::uint64_t workspace = address_of(workspace_);
    const std::uint64_t local_bytes = accessors_offset_ + launch_.local_bytes;
    const std::uint64_t stack = address_of(__builtin_frame_address(0));
    const object others[] = {
        {{workspace, kernel_.exported->static_local_bytes}, "a group's variables"},
        {{workspace + local_bytes, abi::workspace_bytes(*kernel_.exported, launch_) - local_bytes},
         "private memory"},
        {{stack, address_of(this) - stack}, "private memory"},
        {{address_of(closure_), kernel_.closure_size}, "the kernel's captures"},
        {{code_.start, code_.end - code_.start}, "the kernel's constants"},
        {{address_of(launch_.report), launch_.report ? sizeof *launch_.report : 0},
         "the buffer for printf"}};
    for (const object& each : others)
      if (holds(each.extent, address)) return each;
    return {};
  }

  /// Empty if the access is valid.
  std::string fault_of(std::uint32_t flags, const abi::extent& access, std::uint64_t root,
                       const abi::extent& bounds) const {
    const auto is_valid_in = [&](const object& where) {
      return !where.is_freed && holds(where.extent, access.start, access.bytes);
    };
    object owner = object_at(root);
    if (bounds.bytes != 0 && bounds.bytes < owner.extent.bytes) {
      owner = {bounds, "a group's variable"};
    } else if ((flags & abi::access_is_indirect) != 0 && is_valid_in(object_at(root - 1))) {
      return {};
    }
    if (is_valid_in(owner)) return {};
    // The root may lie outside its array, as it does for indices that start at 1.
    const object reached = object_at(access.start);
    const bool is_usm = reached.kind == usm_kind && !reached.is_freed;
    const std::uint64_t distance =
        root < reached.extent.start
            ? reached.extent.start - root
            : root - std::min(root, reached.extent.start + reached.extent.bytes);
    if (!owner.kind && is_usm && distance > pointer_reach && (flags & abi::access_is_indirect) == 0)
      return concat("stray pointer: it ", verb_of(flags),
                    " a USM allocation through a captured pointer that lies ", distance,
                    " bytes outside it. The limit is ", pointer_reach,
                    "; capture the array's own pointer, and shift the index");
    if (!owner.kind) owner = reached;
    if (is_valid_in(owner)) return {};

    const std::string action =
        concat(verb_of(flags), ' ', access.bytes, access.bytes == 1 ? " byte" : " bytes");
    if (owner.kind)
      return concat(owner.is_freed ? "use after free: it " : "out of bounds: it ", action,
                    " at offset ", static_cast<std::int64_t>(access.start - owner.extent.start),
                    " of ", owner.kind, " of ", owner.extent.bytes, " bytes");
    if (root == 0)
      return concat("null pointer: it ", action, " through a null pointer or an empty accessor");
    if (holds({address_of(workspace_) + accessors_offset_, launch_.local_bytes}, root, 0))
      return concat("out of bounds: it ", action, " outside every local accessor");
    return concat("host pointer: it ", action, " at ", hexadecimal(access.start),
                  ", which is in no USM allocation or accessor, so a GPU could not reach it");
  }

  bool is_watched() const { return is_watched_; }

  void touch(const char* place, std::uint32_t flags, const abi::extent& access, std::uint32_t item,
             std::uint32_t barriers, std::uint32_t sub_group_barriers) {
    const std::uint64_t workspace = address_of(workspace_);
    if (!holds({workspace, accessors_offset_ + launch_.local_bytes}, access.start, access.bytes))
      return;
    ++accesses_;
    const local_access now{.place = place,
                           .interval = first_interval_ + barriers,
                           .item = item,
                           .sub_group = item >> std::countr_zero(kernel_.exported->sub_group_size),
                           .sub_group_barriers = sub_group_barriers,
                           .flags = flags};
    last_interval_ = std::max(last_interval_, now.interval);
    if (const local_access* earlier = races_.add(now, access.start - workspace, access.bytes))
      report_race(now, *earlier);
  }

  void arrive(const char* place, std::uint32_t number, std::uint32_t item, std::uint32_t barriers) {
    if (barriers != waiting_.barriers) open_barrier();
    if (waiting_.items.empty()) {
      waiting_.place = place;
      waiting_.number = number;
      waiting_.barriers = barriers;
    } else if (number != waiting_.number) {
      report(place, global_id_of(item),
             concat("partial barrier: it waits at a barrier while ",
                    name_of(global_id_of(waiting_.items[0])), " waits at another",
                    at(waiting_.place)));
    }
    waiting_.items.push_back(item);
  }

  [[noreturn]] void report(const char* place, const ids& id, const std::string& fault) const {
    static std::mutex first_only;
    first_only.lock();
    std::fflush(nullptr);
    std::fputs(concat(*place != 0 ? place : "falx", ": error: kernel ", kernel_.name,
                      kernel_.dimensions != 0 ? ", " + name_of(id) : "", ": ", fault, '\n',
                      *place != 0 ? "" : "falx: note: compile with -g to see the line\n")
                   .c_str(),
               stderr);
    _exit(1);
  }

private:
  [[noreturn, gnu::cold]] void report_race(const local_access& now,
                                           const local_access& earlier) const {
    report(now.place, global_id_of(now.item),
           concat("data race: it ", verb_of(now.flags), " local memory that ",
                  name_of(global_id_of(earlier.item)), ' ', verb_of(earlier.flags),
                  at(earlier.place), ", with no barrier between them"));
  }

  void run_group(std::uint64_t group) {
    group_ = group;
    kernel_.run(&launch_, closure_, group, group + 1, workspace_);
    open_barrier();
  }

  void run_watched(std::uint64_t group) {
    is_watched_ = true;
    first_interval_ = last_interval_ + 1;
    run_group(group);
    is_watched_ = false;
    std::atomic_ref(kernel_.watched_accesses) += std::exchange(accesses_, 0);
  }

  void run_unwatched(std::uint64_t first, std::uint64_t last) {
    if (kernel_.may_miss_barriers == 0)
      return kernel_.run(&launch_, closure_, first, last, workspace_);
    for (; first < last; ++first) run_group(first);
  }

  void open_barrier() {
    std::vector<std::uint32_t>& arrived = waiting_.items;
    // A work-item that has failed an assertion is missing for a reason that is reported already.
    if (!arrived.empty() && arrived.size() != items_ &&
        !(launch_.report && std::atomic_ref(launch_.report->failed_items).load() != 0)) {
      std::ranges::sort(arrived);
      std::uint32_t missing = 0;
      while (missing < arrived.size() && arrived[missing] == missing) ++missing;
      report(waiting_.place, global_id_of(missing),
             concat("partial barrier: it ends without reaching a barrier at which ", arrived.size(),
                    " of the group's ", items_, " work-items wait"));
    }
    arrived.clear();
  }

  ids global_id_of(std::uint32_t item) const {
    ids id{};
    std::uint64_t group = group_;
    for (std::size_t axis = 0; axis < id.size(); ++axis) {
      id[axis] = group % launch_.group_count[axis] * launch_.local_size[axis] +
                 item % launch_.local_size[axis];
      group /= launch_.group_count[axis];
      item /= launch_.local_size[axis];
    }
    return id;
  }

  std::string name_of(const ids& id) const {
    if (kernel_.dimensions == 0) return "another work-item";
    if (kernel_.dimensions == 1) return concat("work-item ", id[0]);
    return concat("work-item (", kernel_.dimensions == 3 ? concat(id[2], ", ") : "", id[1], ", ",
                  id[0], ')');
  }

  abi::checked_kernel& kernel_;
  const loaded_object code_ = object_holding(reinterpret_cast<std::uintptr_t>(kernel_.run));
  const abi::launch_block& launch_;
  const void* closure_;
  void* workspace_;
  std::uint64_t accessors_offset_;
  std::uint32_t items_;
  std::vector<object> slots_;

  std::uint64_t group_ = 0;
  bool is_watched_ = false;
  std::uint64_t accesses_ = 0;
  std::uint64_t first_interval_ = 0;
  std::uint64_t last_interval_ = 0;
  race_finder races_;
  struct {
    const char* place = nullptr;
    std::uint32_t number = 0;
    std::uint32_t barriers = 0;
    std::vector<std::uint32_t> items;
  } waiting_;
};

thread_local checked_run* running = nullptr;

level read_level() {
  try {
    return wanted_check_level();
  } catch (const setting_error& cause) {
    fail(errc::invalid, cause.what());
  }
}

} // namespace

level wanted() {
  static const level chosen = read_level();
  return chosen;
}

} // namespace falx::runtime::check

namespace falx::abi {

using runtime::check::running;

void __falx_check_run(checked_kernel* kernel, const launch_block* launch, const void* closure,
                      std::uint64_t first, std::uint64_t last, void* workspace) {
  runtime::check::checked_run share(*kernel, *launch, closure, workspace);
  running = &share;
  share.run(first, last);
  running = nullptr;
}

extent __falx_check_bounds(std::uint64_t root) {
  const auto found = running->object_at(root);
  return found.is_freed ? extent{} : found.extent;
}

void __falx_check_stray(const char* place, std::uint32_t flags, std::uint64_t address,
                        std::uint64_t bytes, std::uint64_t root, std::uint64_t start,
                        std::uint64_t limit, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  if (bytes == 0) return;
  const std::string fault = running->fault_of(flags, {address, bytes}, root, {start, limit});
  if (!fault.empty()) running->report(place, {x, y, z}, fault);
}

std::uint32_t __falx_check_is_watched() { return running->is_watched(); }

void __falx_check_touch(const char* place, std::uint32_t flags, std::uint64_t address,
                        std::uint64_t bytes, std::uint32_t item, std::uint32_t barriers,
                        std::uint32_t sub_group_barriers) {
  running->touch(place, flags, {address, bytes}, item, barriers, sub_group_barriers);
}

void __falx_check_barrier(const char* place, std::uint32_t number, std::uint32_t item,
                          std::uint32_t barriers) {
  running->arrive(place, number, item, barriers);
}

} // namespace falx::abi
