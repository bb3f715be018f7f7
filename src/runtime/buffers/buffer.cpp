#include "runtime/buffers/buffer_impl.hpp"

#include "runtime/buffers/host_access.hpp"
#include "runtime/received.hpp"
#include "runtime/scheduler/host_pool.hpp"
#include "runtime/scheduler/schedule.hpp"
#include "support/race_detector.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime {
namespace {

template <class Step> void warn_on_failure(const Step& step) noexcept {
  try {
    step();
  } catch (const std::exception& failure) {
    log::warn("while a buffer was destroyed: ", failure.what());
  }
}

void retire_after(storage& memory, const fence_list& users) {
  for (const fence& each : users) warn_on_failure([&] { each.wait(); });
  race_detector::observe();
  memory.retire();
}

/// Frees a storage once its commands have finished, with no thread waiting for a held one.
class retirement final : public task {
public:
  explicit retirement(ref<storage> memory) : memory_(std::move(memory)) {}

private:
  void ready(fence_list users) noexcept override {
    run_on_host([memory = memory_, users = std::move(users)] { retire_after(*memory, users); });
  }

  const ref<storage> memory_;
};

} // namespace

void buffer_impl::set_write_back(bool enabled) {
  write_back_ = enabled;
  if (reinterprets_) parent_->set_write_back(enabled);
  tell_storage();
}

void buffer_impl::set_final_data(ref<sycl::detail::final_data> destination) {
  if (reinterprets_) {
    parent_->set_final_data(std::move(destination));
    return;
  }
  redirected_ = true;
  destination_ = std::move(destination);
  tell_storage();
}

void buffer_impl::tell_storage() {
  if (parent_) return;
  memory->allow_work_in_place(write_back_ && !redirected_);
  memory->writes_back = write_back_ && (redirected_ ? static_cast<bool>(destination_)
                                                    : memory->writable_source() != nullptr);
}

void buffer_impl::write_back() {
  if (!parent_ && write_back_ && !redirected_) memory->update_adopted();
  void* const source = parent_ || redirected_ ? nullptr : memory->writable_source();
  if (!write_back_ || !memory->written() || begin == end || (!source && !destination_)) return;

  const host_access turn(*memory, {begin, end, on_host, false, false});
  using sycl::property::buffer::use_mutex;
  std::unique_lock<std::mutex> lock;
  if (memory->properties().has_property<use_mutex>())
    lock = std::unique_lock(*memory->properties().get_property<use_mutex>().get_mutex_ptr());
  const std::byte* contents = memory->host_copy() + begin;
  if (destination_)
    destination_->write(contents, end - begin);
  else if (source != contents)
    std::memcpy(source, contents, end - begin);
}

// A buffer with no memory of the program's need not wait. It waits for devices all the same, so
// that a loop over short-lived buffers cannot fill their memory, but never for a host task.
void buffer_impl::retire_storage() {
  const fence_list users = memory->users();
  if (memory->has_source() || std::ranges::all_of(users, &fence::resolved))
    retire_after(*memory, users);
  else
    make_ref<retirement>(memory)->start(users);
}

void buffer_impl::destroy() noexcept {
  if (defer_past_host_task([this] { destroy(); })) return;
  warn_on_failure([&] { write_back(); });
  if (!parent_) retire_storage();
  shared_object::destroy();
}

} // namespace falx::runtime

namespace sycl::detail {

using namespace ::falx::runtime;

namespace {

std::size_t bytes_of(const triple& extent, std::size_t element_bytes) {
  if (std::ranges::count(extent.values, 0) != 0) return 0;
  std::ptrdiff_t bytes = element_bytes;
  for (const std::size_t size : extent.values)
    if (__builtin_mul_overflow(bytes, size, &bytes))
      fail(errc::memory_allocation, "the size of the buffer overflows");
  return bytes;
}

ref<buffer_impl> sub_buffer_of(buffer_impl& parent, std::size_t element_bytes, const triple& whole,
                               const triple& extent, const triple& offset) {
  if (parent.is_sub_buffer) fail(errc::invalid, "a sub-buffer cannot be made from a sub-buffer");
  std::size_t first = 0;
  bool spans_rows = false;
  for (int d = 0; d < 3; ++d) {
    if (extent.values[d] > whole.values[d] || offset.values[d] > whole.values[d] - extent.values[d])
      fail(errc::invalid, "the sub-buffer reaches beyond its parent");
    if (spans_rows && extent.values[d] != whole.values[d])
      fail(errc::invalid, "a sub-buffer must be contiguous in its parent");
    spans_rows |= extent.values[d] > 1;
    first = first * whole.values[d] + offset.values[d];
  }
  first *= element_bytes;
  return make_ref<buffer_impl>(parent, first, first + bytes_of(extent, element_bytes), true);
}

} // namespace

buffer_base::buffer_base(sized_struct given, const property_list& properties) {
  const received<buffer_request> request(given);
  impl_ = make_ref<buffer_impl>(
      make_ref<storage>(bytes_of(request->extent, request->element_bytes), *request, properties));
}

buffer_base::buffer_base(const buffer_base& parent, std::size_t element_bytes, triple whole,
                         triple extent, triple offset)
    : handle(from_impl, sub_buffer_of(*parent.impl_, element_bytes, whole, extent, offset)) {}

buffer_base buffer_base::reinterpreted(std::size_t bytes) const {
  if (bytes != byte_size())
    fail(errc::invalid, "a buffer of ", byte_size(), " bytes cannot be reinterpreted as one of ",
         bytes);
  return {from_impl, make_ref<buffer_impl>(*impl_, impl_->begin, impl_->end, false)};
}

void buffer_base::align_to(std::size_t alignment) const {
  if (impl_->begin % alignment != 0 || !impl_->memory->align_to(alignment))
    fail(errc::invalid, "the buffer's memory is not aligned to the ", alignment,
         " bytes of the new type; reinterpret the whole buffer before its first use");
}

std::size_t buffer_base::byte_size() const noexcept { return impl_->end - impl_->begin; }
bool buffer_base::is_sub_buffer() const noexcept { return impl_->is_sub_buffer; }
const property_list& buffer_base::properties() const noexcept {
  return impl_->memory->properties();
}
void* buffer_base::initial_contents() { return impl_->memory->initial_contents(); }
void buffer_base::set_write_back(bool enabled) { impl_->set_write_back(enabled); }
void buffer_base::send_final_data(ref<final_data> destination) {
  impl_->set_final_data(std::move(destination));
}

} // namespace sycl::detail
