#include "runtime/check/ledger.hpp"

#include "runtime/check/check.hpp"
#include "support/immortal.hpp"

#include <deque>

namespace falx::runtime::check {
namespace {

/// Freed blocks are held back up to this size, besides the latest.
constexpr std::uint64_t most_held_bytes = 256 << 20;

struct held_block {
  ref<context_impl> context;
  void* start;
  std::uint64_t cost;
};

struct ledger {
  /// Whether each has been freed. A context that has ended leaves what the program did not free.
  address_map<bool> blocks;
  std::mutex holding;
  std::deque<held_block> held;
  std::uint64_t held_bytes = 0;
};

ledger& the_ledger() {
  static immortal<ledger> all;
  return *all;
}

} // namespace

void note_allocation(const void* start, std::size_t bytes) {
  if (wanted() != level::off) the_ledger().blocks.add(start, bytes, false);
}

bool note_release(context_impl& context, void* start) {
  if (wanted() == level::off) return false;
  ledger& all = the_ledger();
  const auto block = all.blocks.remove(start);
  if (!block || !applies_to(*context.devices().front())) return false;
  all.blocks.add(start, block->bytes, true);
  std::vector<held_block> oldest;
  {
    const std::lock_guard lock(all.holding);
    for (; all.held_bytes > most_held_bytes; all.held.pop_front()) {
      all.held_bytes -= all.held.front().cost;
      all.blocks.remove(all.held.front().start);
      oldest.push_back(std::move(all.held.front()));
    }
    all.held_bytes += all.held.emplace_back(&context, start, block->bytes + pointer_reach).cost;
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
  const address_map<bool>& blocks = the_ledger().blocks;
  if (const std::uint64_t now = blocks.generation(); now != recent.generation)
    recent = {.generation = now};
  for (const abi::extent& each : recent.blocks)
    if (holds(each, address)) return usm_block{each};

  const auto before = blocks.around(reinterpret_cast<const void*>(address)).before;
  if (!before || !holds({before->start, before->bytes}, address, 0)) return std::nullopt;
  const usm_block found{{before->start, before->bytes}, before->entry};
  if (!found.is_freed) recent.blocks.at(recent.next++ % recent.blocks.size()) = found.extent;
  return found;
}

} // namespace falx::runtime::check
