// What buffers and their accessors do without knowing the element type.
#pragma once

#include <sycl/buffer_properties.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/id.hpp>

namespace falx::runtime {
class buffer_impl;
} // namespace falx::runtime

namespace sycl::detail {

/// Three sizes, the last varying fastest. A shorter range or id is padded in front.
struct triple {
  template <int Dimensions> triple(const range<Dimensions>& sizes) : values{1, 1, 1} {
    take(sizes);
  }
  template <int Dimensions> triple(const id<Dimensions>& index) : values{0, 0, 0} { take(index); }

  template <class Sizes> void take(const Sizes& sizes) {
    for (int d = 0; d < Sizes::dimensions; ++d) values[3 - Sizes::dimensions + d] = sizes[d];
  }

  std::size_t values[3];
};

/// Host memory from a buffer's own allocator. It is asked for at most once, and freed with this.
struct host_allocation : shared_object {
  virtual void* allocate() = 0;
};

/// Where set_final_data sends a buffer's contents.
struct final_data : shared_object {
  virtual void write(const void* contents, std::size_t bytes) = 0;
};

struct buffer_request {
  triple extent;
  std::size_t element_bytes;
  std::size_t alignment;
  /// The program's memory, or null.
  const void* host_data;
  /// Whether the buffer works in `host_data` and leaves its final contents there.
  bool writable;
  /// Null for the default allocator.
  ref<host_allocation> allocation;
  /// Keeps `host_data` alive, or is null.
  ref<shared_object> owner;
};

struct access_request {
  access_mode mode;
  target where;
  std::size_t element_bytes;
  /// The buffer's range, and the part of it that is accessed.
  triple whole;
  triple extent;
  triple offset;
};

class FALX_API buffer_base : public handle<buffer_base, falx::runtime::buffer_impl> {
public:
  using handle::handle;

  std::size_t byte_size() const noexcept;
  std::size_t get_size() const noexcept { return byte_size(); }
  bool is_sub_buffer() const noexcept;
  void set_write_back(bool enabled = true);

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties().get_property<Property>();
  }

protected:
  /// Takes a buffer_request.
  buffer_base(sized_struct request, const property_list& properties);
  /// A sub-buffer.
  buffer_base(const buffer_base& parent, std::size_t element_bytes, triple whole, triple extent,
              triple offset);

  /// What the memory that the library allocates for a buffer is aligned to at least.
  static constexpr std::size_t usual_alignment = 128;
  /// Throws errc::invalid if the bytes already lie where they are less aligned.
  void align_to(std::size_t alignment) const;
  /// Another handle to the same bytes, which must number `bytes`.
  buffer_base reinterpreted(std::size_t bytes) const;
  /// Host memory for the constructor to put the buffer's first contents in.
  void* initial_contents();
  /// Null means nowhere.
  void send_final_data(ref<final_data> destination);

private:
  const property_list& properties() const noexcept;
};

/// Takes an access_request. The slot holds a reference to its state, and points to the first
/// accessed element if the host may use it. For target::host_buffer it waits until the host may.
/// Without a `group`, any other accessor is a placeholder.
FALX_API buffer_slot open_accessor(const buffer_base& memory, handler* group, sized_struct request,
                                   const property_list& properties);

} // namespace sycl::detail
