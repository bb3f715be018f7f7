#pragma once

#include "runtime/buffers/storage.hpp"

namespace falx::runtime {

/// What a program's buffer is a handle to: all of a storage, or a view of another buffer. When the
/// last handle goes, the contents go to their final destination.
class buffer_impl : public shared_object {
public:
  explicit buffer_impl(ref<storage> whole)
      : memory(std::move(whole)), begin(0), end(memory->bytes()) {}
  buffer_impl(buffer_impl& parent, std::size_t first, std::size_t last, bool sub_buffer)
      : memory(parent.memory), begin(first), end(last),
        is_sub_buffer(sub_buffer || parent.is_sub_buffer), parent_(&parent),
        reinterprets_(!sub_buffer) {}

  void set_write_back(bool enabled);
  void set_final_data(ref<sycl::detail::final_data> destination);

  const ref<storage> memory;
  const std::size_t begin;
  const std::size_t end;
  const bool is_sub_buffer = false;
  /// The back end's object that it was copied from, if any.
  ref<shared_object> origin;

private:
  void destroy() noexcept override;
  void tell_storage();
  void write_back();
  void retire_storage();

  const ref<buffer_impl> parent_;
  const bool reinterprets_ = false;
  bool write_back_ = true;
  /// set_final_data has replaced the memory that the buffer was made from.
  bool redirected_ = false;
  ref<sycl::detail::final_data> destination_;
};

} // namespace falx::runtime
