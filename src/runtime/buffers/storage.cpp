#include "runtime/buffers/storage.hpp"

#include "runtime/scheduler/schedule.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime {

using sycl::property::buffer::use_host_ptr;

storage::storage(std::size_t bytes, const sycl::detail::buffer_request& request,
                 sycl::property_list properties)
    : writes_back(request.writable && request.host_data), bytes_(bytes), source_(request.host_data),
      writable_(request.writable), properties_(std::move(properties)),
      alignment_(std::max<std::size_t>(request.alignment, abi::max_alignment)),
      in_place_(writable_), source_owner_(request.owner), allocation_(request.allocation) {
  if (source_)
    for (auto& [begin, each] : order_.parts_of(whole())) each.note = {{on_host, {}}};
}

void storage::check_alive() const {
  if (retired_) fail(errc::invalid, "an accessor is used after its buffer was destroyed");
}

std::byte* storage::make_host_copy() {
  check_alive();
  if (host_ || bytes_ == 0) return host_;
  // The program's memory will do, unless it falls short of an over-aligned type.
  const auto serves = [&](const void* memory) {
    return alignment_ == abi::max_alignment || __builtin_is_aligned(memory, alignment_);
  };
  if (source_ && in_place_ && serves(source_))
    return host_ = static_cast<std::byte*>(const_cast<void*>(source_));

  void* memory = allocation_ ? allocation_->allocate() : nullptr;
  if (!allocation_ || !serves(memory)) {
    const std::align_val_t alignment{alignment_};
    own_host_memory_ = {::operator new(bytes_, alignment, std::nothrow), {alignment}};
    memory = own_host_memory_.get();
  }
  if (!memory)
    fail(errc::memory_allocation, "cannot allocate ", bytes_, " bytes of host memory for a buffer");
  if (source_) std::memcpy(memory, source_, bytes_);
  return host_ = static_cast<std::byte*>(memory);
}

std::byte* storage::host_copy() {
  if (std::byte* known = host_) return known;
  const std::lock_guard lock(mutex_);
  return make_host_copy();
}

bool storage::align_to(std::size_t alignment) {
  const std::lock_guard lock(mutex_);
  const auto fits = [&](const std::byte* data) { return __builtin_is_aligned(data, alignment); };
  if (!fits(host_) || !std::ranges::all_of(copies_, fits, &device_copy::data)) return false;
  alignment_ = std::max(alignment_, alignment);
  return true;
}

std::byte* storage::initial_contents() {
  const std::lock_guard lock(mutex_);
  for (auto& [begin, each] : order_.parts_of(whole())) each.note = {{on_host, {}}};
  return make_host_copy();
}

void storage::allow_work_in_place(bool allowed) {
  const std::lock_guard lock(mutex_);
  in_place_ = writable_ && (allowed || properties_.has_property<use_host_ptr>());
}

std::pair<place, std::byte*> storage::copy_on(context_impl& context, device_impl& device) {
  if (uses_host_memory(device) || bytes_ == 0) return {on_host, host_copy()};

  const std::lock_guard lock(mutex_);
  check_alive();
  auto found = std::ranges::find_if(copies_, [&](const device_copy& each) {
    return each.context == &context && each.device == &device;
  });
  if (found == copies_.end()) {
    const auto memory = make_ref<device_memory>(context, device, bytes_, alignment_);
    found = copies_.insert(found, {&context, &device, memory->data(), memory, nullptr});
  }
  return {found - copies_.begin() + 1, found->data};
}

ref<shared_object>
storage::attachment_on(context_impl& context, device_impl& device,
                       const std::function<ref<shared_object>(const void* source)>& make) {
  const place where = copy_on(context, device).first;
  if (where == on_host) return nullptr;
  const std::lock_guard lock(mutex_);
  auto& attachment = copies_[where - 1].attachment;
  if (!attachment) attachment = make(source_);
  return *attachment;
}

void storage::adopt(std::byte* data, stream& on, const fence& available) {
  adopted_ = !uses_host_memory(on.device());
  if (adopted_) copies_.push_back({&on.context(), &on.device(), data, nullptr, &on});
  record({0, bytes_, adopted_ ? 1 : on_host, true, true}, &on, available);
}

void storage::await_contents(const fence& filled) {
  const std::lock_guard lock(mutex_);
  record(whole(), nullptr, filled);
  written_ = false;
}

std::vector<std::pair<const context_impl*, std::byte*>> storage::device_copies() {
  const std::lock_guard lock(mutex_);
  std::vector<std::pair<const context_impl*, std::byte*>> found;
  found.reserve(copies_.size());
  for (const device_copy& each : copies_) found.emplace_back(each.context, each.data);
  return found;
}

void storage::update_adopted() {
  if (!adopted_) return;
  const std::lock_guard lock(mutex_);
  fence_list transfers;
  add_transfers({0, bytes_, 1, false, false}, copies_.front().writer.get(), transfers);
}

fence_list storage::users() {
  fence_list all;
  const std::lock_guard lock(mutex_);
  order_.add_conflicts(whole(), all);
  return all;
}

void storage::retire() {
  // Destroying these runs the program's code, which must not find the lock taken.
  std::tuple<ref<shared_object>, ref<sycl::detail::host_allocation>, std::vector<device_copy>,
             part_map>
      old;
  const std::lock_guard lock(mutex_);
  retired_ = true;
  host_ = nullptr;
  own_host_memory_.reset();
  old = {std::move(source_owner_), std::move(allocation_), std::move(copies_), order_.take_parts()};
}

void storage::add_conflicts(const buffer_access& access, fence_list& earlier) {
  check_alive();
  order_.add_conflicts(access, earlier);
}

// Whoever used the stale copy did so before the last writer, so a transfer waits only for its
// source.
fence storage::refresh(part_map::value_type& entry, place where, stream* on) {
  auto& [begin, stale] = entry;
  if (const auto found = std::ranges::find(stale.note, where, &fresh_copy::where);
      found != stale.note.end())
    return found->since;

  rows piece{nullptr, nullptr, stale.end - begin};
  fence source_ready;
  if (where == on_host) {
    const fresh_copy& source = stale.note.front();
    const device_copy& from = copies_[source.where - 1];
    source_ready = source.since;
    on = from.writer.get();
    piece.to = make_host_copy() + begin;
    piece.from = from.data + begin;
  } else {
    source_ready = refresh(entry, on_host, nullptr);
    piece.to = copies_[where - 1].data + begin;
    piece.from = (host_ ? host_.load() : static_cast<const std::byte*>(source_)) + begin;
  }
  fence copied = schedule(*on, {copy_action{{piece}}}, {&source_ready, 1});
  stale.users.record(false, false, copied);
  stale.note.push_back({where, copied});
  return copied;
}

void storage::add_transfers(const buffer_access& access, stream* on, fence_list& earlier) {
  if (access.discards) return;
  for (auto& entry : order_.parts_of(access)) {
    const std::vector<fresh_copy>& fresh = entry.second.note;
    // The first fresh copy is the last writer's, which is among the conflicts already.
    if (fresh.empty() || fresh.front().where == access.where) continue;
    earlier.push_back(refresh(entry, access.where, on));
  }
}

void storage::record(const buffer_access& access, stream* on, const fence& end) {
  part_order::part* const written = order_.record(access, end);
  if (!written) return;
  written->note.resize(1);
  written->note.front() = {access.where, end};
  if (access.where != on_host && copies_[access.where - 1].writer.get() != on)
    copies_[access.where - 1].writer = on;
  written_.store(true, std::memory_order_relaxed);
}

} // namespace falx::runtime
