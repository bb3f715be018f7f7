#include "adapters/common/buffer.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/common/queue.hpp"

#include <algorithm>
#include <cstring>

namespace falx::adapter {
namespace {

constexpr ur_mem_flags_t access_flags =
    UR_MEM_FLAG_READ_WRITE | UR_MEM_FLAG_READ_ONLY | UR_MEM_FLAG_WRITE_ONLY;

allocation request_for(context& owner, ur_mem_flags_t flags, std::size_t size) {
  if (flags & UR_MEM_FLAG_ALLOC_HOST_POINTER) return {.size = size, .type = UR_USM_TYPE_HOST};
  return {.size = size,
          .type = owner.devices.size() == 1 ? UR_USM_TYPE_DEVICE : UR_USM_TYPE_SHARED,
          .owner = owner.devices.front().get()};
}

} // namespace

ref<buffer> buffer::create(context& owner, ur_mem_flags_t flags, std::size_t size, void* host) {
  const bool uses_host = flags & UR_MEM_FLAG_USE_HOST_POINTER;
  if (size == 0) throw failure(UR_RESULT_ERROR_INVALID_BUFFER_SIZE, "a buffer cannot be empty");
  if ((uses_host || (flags & UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER)) != (host != nullptr))
    throw failure(UR_RESULT_ERROR_INVALID_HOST_PTR,
                  "a host pointer goes with, and only with, a flag that uses or copies it");

  auto made = ref<buffer>::adopt(new buffer(owner, flags, size));
  if (uses_host) made->view_ = static_cast<std::byte*>(host);
  made->pinned_ = uses_host && owner.pin(host, size);
  if (made->pinned_ || (uses_host && owner.uses_host_memory)) {
    made->data_ = made->view_;
    return made;
  }

  const allocation request = request_for(owner, flags, size);
  made->data_ = static_cast<std::byte*>(made->owned_blocks_.emplace_back(owner.allocate(request)));
  const bool host_reaches = owner.uses_host_memory || request.type == UR_USM_TYPE_HOST;
  if (host_reaches && !uses_host) made->view_ = made->data_;
  if (host && host_reaches) {
    std::memcpy(made->data_, host, size);
  } else if (host) {
    const ref<queue> uploader = owner.make_queue(*request.owner, 0);
    uploader->copy({made->data_, host, size}, {UR_COMMAND_MEM_BUFFER_WRITE});
    uploader->finish();
  }
  return made;
}

ref<buffer> buffer::adopt(context& owner, void* address, bool owned) {
  const allocation block = owner.inspect(address);
  auto* const first = static_cast<std::byte*>(address);
  const std::size_t size = static_cast<std::byte*>(block.address) + block.size - first;
  auto made = ref<buffer>::adopt(new buffer(owner, UR_MEM_FLAG_READ_WRITE, size));
  made->data_ = first;
  if (owner.uses_host_memory || block.type == UR_USM_TYPE_HOST) made->view_ = first;
  if (owned) made->owned_blocks_.push_back(block.address);
  return made;
}

ref<buffer> buffer::partition(ur_mem_flags_t part_flags, std::size_t origin,
                              std::size_t part_size) {
  if (parent_)
    throw failure(UR_RESULT_ERROR_INVALID_MEM_OBJECT, "a sub-buffer cannot be partitioned");
  if (part_size == 0 || origin > size || part_size > size - origin)
    throw failure(UR_RESULT_ERROR_INVALID_BUFFER_SIZE, part_size, " bytes at ", origin,
                  " are no part of a buffer of ", size);
  const ur_mem_flags_t limit = flags & (UR_MEM_FLAG_READ_ONLY | UR_MEM_FLAG_WRITE_ONLY);
  if (limit != 0 && (part_flags & access_flags & ~limit) != 0)
    throw failure(UR_RESULT_ERROR_INVALID_VALUE,
                  "a sub-buffer cannot allow more access than its buffer");

  auto part = ref<buffer>::adopt(new buffer(*home, part_flags, part_size));
  part->data_ = data_ + origin;
  part->parent_ = ref(this);
  const std::lock_guard lock(mutex_);
  if (view_) part->view_ = view_ + origin;
  return part;
}

std::byte* buffer::at(std::size_t offset, std::size_t count) const {
  if (offset > size || count > size - offset)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, count, " bytes at ", offset,
                  " reach past the end of a buffer of ", size);
  return data_ + offset;
}

buffer& buffer::used_by(const device& user) {
  const device* last = (parent_ ? *parent_ : *this).last_user_.exchange(&user);
  if (last && last != &user) home->finish();
  return *this;
}

std::byte* buffer::host_view() {
  if (!view_)
    view_ = static_cast<std::byte*>(
        owned_blocks_.emplace_back(home->allocate({.size = size, .type = UR_USM_TYPE_HOST})));
  return view_;
}

buffer::mapping buffer::map(std::size_t offset, std::size_t count, bool writes) {
  at(offset, count);
  const std::lock_guard lock(mutex_);
  return mappings_.emplace_back(mapping{host_view() + offset, offset, count, writes});
}

buffer::mapping buffer::unmap(void* host) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(mappings_.begin(), mappings_.end(),
                                  [&](const mapping& open) { return open.host == host; });
  if (found == mappings_.end())
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "the buffer is not mapped at that address");
  const mapping closed = *found;
  mappings_.erase(found);
  return closed;
}

void buffer::destroy() noexcept {
  if (!parent_ || !owned_blocks_.empty()) log_if_it_fails([&] { home->finish(); });
  for (void* block : owned_blocks_) log_if_it_fails([&] { home->free(block); });
  if (pinned_) home->unpin(data_);
  delete this;
}

} // namespace falx::adapter
