#include "runtime/check/ledger.hpp"

#include "runtime/check/check.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <shared_mutex>

namespace falx::runtime::check {
namespace {

/// Freed blocks are held back up to this size, besides the latest.
constexpr std::uint64_t most_held_bytes = 256 << 20;
/// What a block is taken to cost beyond its size.
constexpr std::uint64_t overhead_bytes = 256;

struct held_block {
  ref<context_impl> context;
  void* start;
  std::uint64_t cost;
};

struct ledger {
  std::shared_mutex mutex;
  std::map<std::uint64_t, usm_block> blocks;
  std::deque<held_block> held;
  std::uint64_t held_bytes = 0;
  /// Changes with every block that comes or goes.
  std::atomic<std::uint64_t> generation{0};
};

ledger& the_ledger() {
  static immortal<ledger> all;
  return *all;
}

} // namespace

void note_allocation(const void* start, std::size_t bytes) {
  if (wanted() == level::off) return;
  ledger& all = the_ledger();
  const std::lock_guard lock(all.mutex);
  // A context that has ended leaves the records of what the program did not free.
  all.blocks.erase(all.blocks.lower_bound(address_of(start)),
                   all.blocks.lower_bound(address_of(start) + bytes));
  ++all.generation;
  all.blocks[address_of(start)] = {{address_of(start), bytes}};
}

bool note_release(context_impl& context, void* start) {
  if (wanted() == level::off) return false;
  ledger& all = the_ledger();
  std::vector<held_block> oldest;
  {
    const std::lock_guard lock(all.mutex);
    ++all.generation;
    if (!applies_to(*context.devices().front())) {
      all.blocks.erase(address_of(start));
      return false;
    }
    for (; all.held_bytes > most_held_bytes; all.held.pop_front()) {
      all.held_bytes -= all.held.front().cost;
      all.blocks.erase(address_of(all.held.front().start));
      oldest.push_back(std::move(all.held.front()));
    }
    usm_block& block = all.blocks.at(address_of(start));
    block.is_freed = true;
    all.held.push_back({&context, start, block.extent.bytes + overhead_bytes});
    all.held_bytes += all.held.back().cost;
  }
  for (const held_block& each : oldest)
    FALX_UR(each.context->platform(), urUSMFree, each.context->handle(), each.start);
  return true;
}

std::optional<usm_block> find_usm(std::uint64_t address) {
  // Each thread remembers some live blocks, which spares most calls the lock.
  thread_local struct {
    std::array<abi::extent, 8> blocks;
    std::uint64_t generation;
    unsigned next;
  } recent{};
  ledger& all = the_ledger();
  if (const std::uint64_t now = all.generation; now != recent.generation)
    recent = {.generation = now};
  for (const abi::extent& each : recent.blocks)
    if (holds(each, address)) return usm_block{each};

  const std::shared_lock lock(all.mutex);
  const auto after = all.blocks.upper_bound(address);
  if (after == all.blocks.begin()) return std::nullopt;
  const usm_block& found = std::prev(after)->second;
  if (!holds(found.extent, address, 0)) return std::nullopt;
  if (!found.is_freed) recent.blocks.at(recent.next++ % recent.blocks.size()) = found.extent;
  return found;
}

} // namespace falx::runtime::check
