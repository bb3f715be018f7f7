#include "runtime/buffers/accessor_impl.hpp"

namespace falx::runtime {

using sycl::access_mode;

accessor_impl::accessor_impl(const buffer_impl& buffer, const sycl::detail::access_request& request,
                             const sycl::property_list& options)
    : memory_(buffer.memory), request_(request) {
  properties = options;
  bool covers_all = true;
  for (int d = 0; d < 3; ++d) {
    const std::size_t whole = request.whole.values[d];
    const std::size_t extent = request.extent.values[d];
    const std::size_t offset = request.offset.values[d];
    if (extent > whole || offset > whole - extent)
      fail(errc::invalid, "the accessor reaches beyond its buffer: ", extent, " elements from ",
           offset, ", in a dimension of ", whole);
    covers_all &= extent == whole;
    skipped_bytes_ = skipped_bytes_ * whole + offset;
  }
  skipped_bytes_ *= request.element_bytes;

  const bool writes = request.mode != access_mode::read;
  const bool no_init = options.has_property<sycl::property::no_init>();
  if (no_init && !writes)
    fail(errc::invalid, "an accessor that only reads cannot have property::no_init");
  const bool discards = no_init || request.mode == access_mode::discard_write ||
                        request.mode == access_mode::discard_read_write;
  access_ = {buffer.begin, buffer.end, on_host, writes, discards && covers_all};
}

box accessor_impl::box_at(std::byte* first_element) const {
  const auto& [depth, height, width] = request_.extent.values;
  const std::size_t row_pitch = request_.whole.values[2] * element_bytes();
  return {first_element, width * element_bytes(),
          height,        depth,
          row_pitch,     row_pitch * request_.whole.values[1]};
}

requirement accessor_impl::requirement_at(place where, std::byte* copy) {
  buffer_access access = access_;
  access.where = where;
  return {this, access, copy ? copy + access.begin : nullptr};
}

requirement accessor_impl::requirement_on_host() {
  return requirement_at(on_host, memory_->host_copy());
}

requirement accessor_impl::requirement_on(context_impl& context, device_impl& device) {
  if (request_.where == sycl::target::host_buffer)
    fail(errc::invalid, "a host accessor cannot be used in a command group");
  if (request_.where == sycl::target::host_task) return requirement_on_host();
  const auto [where, copy] = memory_->copy_on(context, device);
  return requirement_at(where, copy);
}

requirement accessor_impl::host_update() {
  requirement update = requirement_on_host();
  update.access.writes = update.access.discards = false;
  return update;
}

} // namespace falx::runtime
