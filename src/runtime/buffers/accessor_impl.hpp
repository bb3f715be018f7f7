#pragma once

#include "runtime/buffers/buffer_impl.hpp"
#include "runtime/commands/box.hpp"

namespace falx::runtime {

struct requirement;

/// What an accessor covers. It does not keep the program's buffer from being destroyed.
class accessor_impl : public sycl::detail::accessor_state {
public:
  /// Throws errc::invalid if the request reaches beyond the buffer.
  accessor_impl(const buffer_impl& buffer, const sycl::detail::access_request& request,
                const sycl::property_list& options);

  storage& memory() const { return *memory_; }
  std::size_t element_bytes() const { return request_.element_bytes; }
  /// From the start of the buffer, or sub-buffer, to the first accessed element.
  std::size_t skipped_bytes() const { return skipped_bytes_; }
  box box_at(std::byte* first_element) const;

  /// For a command on the device. It allocates the buffer's memory there if need be.
  requirement requirement_on(context_impl& context, device_impl& device);
  requirement requirement_on_host();
  /// Only brings the host copy up to date.
  requirement host_update();

private:
  requirement requirement_at(place where, std::byte* copy);

  const ref<storage> memory_;
  const sycl::detail::access_request request_;
  buffer_access access_;
  std::size_t skipped_bytes_ = 0;
};

struct requirement {
  ref<accessor_impl> accessor;
  buffer_access access;
  /// The start of the buffer, or sub-buffer, at the access's place.
  std::byte* data;

  storage& memory() const { return accessor->memory(); }
  std::byte* first_element() const { return data ? data + accessor->skipped_bytes() : nullptr; }
};

} // namespace falx::runtime
