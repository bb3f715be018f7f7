// Which earlier commands a new one must follow. An End stands for a command: a fence for a queue
// that runs it, and a pointer to a node for a graph. An empty End has been passed.
#pragma once

#include "runtime/scheduler/task.hpp"

#include <map>
#include <ranges>
#include <variant>

namespace falx::runtime {

template <class End> struct end_set : std::vector<End> {
  void add(End another) { this->push_back(another); }
  void append_to(auto& list) const { list.insert(list.end(), this->begin(), this->end()); }
};

template <> struct end_set<fence> : fence_set {};

inline bool has_passed(const fence& end) { return end.known_finished(); }
inline bool has_passed(const void* node) { return node == nullptr; }

/// A command that all later ones follow, and those that have come since.
template <class End> class gate {
public:
  void add_predecessors(bool follows_all, auto& earlier) const {
    if (!has_passed(last_)) earlier.push_back(last_);
    if (follows_all) since_.append_to(earlier);
  }

  /// `end` must come after its predecessors.
  void record(bool follows_all, bool precedes_all, const End& end) {
    if (follows_all) since_.clear();
    if (precedes_all)
      last_ = end;
    else
      since_.add(end);
  }

private:
  End last_{};
  end_set<End> since_;
};

enum class barrier_kind { none, after_events, after_all };

/// The order that a queue itself gives to its commands.
template <class End> class queue_order {
public:
  explicit queue_order(bool in_order) : in_order_(in_order) {}

  void add_predecessors(barrier_kind kind, auto& earlier) const {
    gate_.add_predecessors(kind == barrier_kind::after_all, earlier);
  }
  void record(barrier_kind kind, const End& end) {
    gate_.record(kind == barrier_kind::after_all, in_order_ || kind != barrier_kind::none, end);
  }

private:
  bool in_order_;
  gate<End> gate_;
};

/// The order that a buffer gives to the commands that use it: readers follow the last writer, and a
/// writer follows them all. An access has `begin`, `end` and `writes`.
template <class End, class Note = std::monostate> class access_order {
public:
  /// Bytes that every access so far has covered wholly or not at all.
  struct part {
    std::size_t end;
    gate<End> users{};
    Note note{};
  };
  using part_map = std::map<std::size_t, part>;

  explicit access_order(std::size_t bytes) : bytes_(bytes), parts_{{0, part{bytes}}} {}

  void add_conflicts(const auto& access, auto& earlier) {
    for (const auto& [begin, each] : parts_of(access))
      each.users.add_predecessors(access.writes, earlier);
  }

  /// `end` must come after the conflicts. Returns the one part that a writer has covered, or null.
  part* record(const auto& access, const End& end) {
    const auto parts = parts_of(access);
    if (!access.writes || parts.empty()) {
      for (auto& [begin, each] : parts) each.users.record(false, false, end);
      return nullptr;
    }
    part& merged = parts.front().second;
    parts_.erase(std::next(parts.begin()), parts.end());
    merged.end = access.end;
    merged.users.record(true, true, end);
    return &merged;
  }

  std::ranges::subrange<typename part_map::iterator> parts_of(const auto& access) {
    if (access.begin == access.end) return {parts_.end(), parts_.end()};
    return {split_at(access.begin), split_at(access.end)};
  }

  /// Nothing may be accessed afterwards.
  part_map take_parts() { return std::move(parts_); }

private:
  part_map::iterator split_at(std::size_t offset) {
    if (offset == 0) return parts_.begin();
    if (offset == bytes_) return parts_.end();
    const auto around = std::prev(parts_.upper_bound(offset));
    if (around->first == offset) return around;
    const auto tail = parts_.emplace_hint(std::next(around), offset, around->second);
    around->second.end = offset;
    return tail;
  }

  std::size_t bytes_;
  part_map parts_;
};

} // namespace falx::runtime
