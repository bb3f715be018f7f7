// What the shared code needs from the driver of CUDA or of HIP. A binding defines these functions;
// each is about one driver call, and throws a `failure` that names it. All but the first group act
// on the calling thread's current context.
#pragma once

#include "adapters/common/operations.hpp"
#include "adapters/cuda_hip/handles.hpp"

#include <ur_falx.h>

#include <optional>
#include <string>
#include <vector>

namespace falx::adapter {
class texture_units;
} // namespace falx::adapter

namespace falx::adapter::cuda_hip::driver {

struct identity {
  const char* platform_name;
  const char* vendor;
  std::uint32_t vendor_id;
  ur_falx_isa_t isa;
  const char* binary_target;
  /// Chooses between "managed" and "host" memory for shared USM.
  const char* shared_usm_setting;
  std::uint32_t version;
  std::string version_text;
  int device_count;
};

struct device_facts {
  std::string name;
  std::string architecture;
  std::string capability;
  std::string pci_address;
  std::array<std::uint8_t, 16> uuid;
  std::uint32_t id;
  std::uint32_t compute_units;
  std::uint32_t warp_size;
  std::uint32_t max_group_size;
  std::uint32_t max_group_registers;
  std::array<std::size_t, 3> max_group_extent;
  std::array<std::size_t, 3> max_grid;
  std::size_t local_bytes;
  std::size_t constant_bytes;
  std::size_t cache_bytes;
  std::size_t memory_bytes;
  std::uint32_t memory_bus_bits;
  bool corrects_errors;
  bool integrated;
  bool managed_memory;
  bool concurrent_managed_access;
  bool host_atomics;
  bool cooperative_launch;
  bool dependent_launch;
  bool dependent_graph_edges;
  bool native_bfloat16;
};

struct clock_rates {
  std::uint32_t core_khz;
  std::uint32_t memory_khz;
};

/// Loads and starts the driver. Throws `unavailable`.
identity open();
device_facts describe(int device);
/// Apart from describe(), because drivers are slow to answer it.
clock_rates clocks(int device);
bool reaches_peer(int device, int peer, bool atomically);
/// Null if the binding drives none.
const texture_units* textures();

context_handle retain_context(int device);
void release_context(int device) noexcept;
context_handle current_context() noexcept;
/// If this fails, so does the next call, with the reason.
void set_current_context(context_handle) noexcept;
int current_device();
void set_peer_access(context_handle peer, bool enabled);

enum class memory_kind { pageable, pinned, device, managed };

struct memory_block {
  memory_kind kind;
  void* start;
  std::size_t size;
  int device;
};

/// What every allocation is aligned to.
inline constexpr std::size_t allocation_alignment = 256;

/// Null when memory has run out.
void* allocate(memory_kind, std::size_t size);
void free(memory_kind, void* address) noexcept;
std::size_t free_memory();
/// Pins pageable memory where it is. False if the driver declines, as for memory pinned already.
bool pin(void* address, std::size_t size) noexcept;
void unpin(void* address) noexcept;
memory_block locate(const void* address);

/// Sets `height` rows of `count` elements, each of 1, 2 or 4 bytes and aligned to that.
struct element_fill {
  void* to;
  std::uint32_t value;
  std::uint32_t element_bytes;
  std::size_t count;
  std::size_t height;
  std::size_t pitch;
};

/// The largest row pitch that copy() and fill() take.
inline constexpr std::size_t max_pitch = 0x7fff'ffff;

/// Whether fill() takes several rows of such elements.
bool fills_rows_at_once(std::uint32_t element_bytes);

/// Slices must lie a whole number of rows apart.
void copy(stream_handle, const copy_operation&);
void fill(stream_handle, const element_fill&);
/// For managed memory. What the driver declines is ignored.
void hint(stream_handle, int device, const hint_operation&) noexcept;

enum class priority { low, normal, high };

stream_handle create_stream(priority, bool follows_default_stream);
void destroy(stream_handle) noexcept;
context_handle context_of(stream_handle);
void wait(stream_handle);
bool finished(stream_handle);
void order_after(stream_handle, event_handle);

event_handle create_event(bool timed);
void destroy(event_handle) noexcept;
void record(event_handle, stream_handle);
void wait(event_handle);
bool finished(event_handle);
/// Negative if `to` came first.
float milliseconds_between(event_handle from, event_handle to);

/// Machine code for the current device, or nothing if `binary` is machine code already.
std::optional<std::vector<std::uint8_t>> assemble(std::span<const std::uint8_t> binary);
module_handle load(std::span<const std::uint8_t> machine_code);
void destroy(module_handle) noexcept;
std::vector<function_handle> functions(module_handle);
/// Null, or empty, if there is none of that name.
function_handle find_function(module_handle, const char* name);
std::span<std::byte> find_variable(module_handle, const char* name);

struct function_facts {
  std::uint32_t max_group_size;
  std::uint32_t static_local_bytes;
  /// What a launch may ask for until allow_local_bytes() is called.
  std::uint32_t dynamic_local_bytes;
  std::uint32_t private_bytes;
  std::uint32_t registers;
};

std::string name(function_handle);
function_facts describe(function_handle);
/// Nothing if the driver is too old to tell.
std::optional<std::vector<std::size_t>> parameter_sizes(function_handle);
void allow_local_bytes(function_handle, std::uint32_t dynamic_bytes);
std::uint32_t groups_per_unit(function_handle, std::uint32_t group_size, std::size_t local_bytes);

enum class launch_mode {
  plain,
  /// All groups are resident at once.
  cooperative,
  /// May start before the stream's previous kernel has ended, for it waits in its own code.
  dependent
};

struct kernel_launch {
  function_handle function;
  /// Gives the grid, the group and the dynamic local memory.
  const abi::launch_block* shape;
  const void* const* arguments;
  launch_mode mode;
};

void launch(stream_handle, const kernel_launch&);

using node_list = std::span<const node_handle>;

/// For the bindings, whose functions that add a node all start with the same parameters.
template <class Function, class... Parameters>
node_handle add_with(const Function& add, graph_handle graph, node_list after,
                     Parameters... parameters) {
  node_handle added = nullptr;
  add(&added, graph, after.data(), after.size(), parameters...);
  return added;
}

graph_handle create_graph();
void destroy(graph_handle) noexcept;
node_handle add_node(graph_handle, node_list after);
/// The launch's mode is ignored.
node_handle add_node(graph_handle, node_list after, const kernel_launch&);
node_handle add_node(graph_handle, node_list after, const copy_operation&);
node_handle add_node(graph_handle, node_list after, const element_fill&);
/// An edge between two kernels, of which `to` waits in its own code.
void add_dependent_edge(graph_handle, node_handle from, node_handle to);

executable_handle instantiate(graph_handle);
void destroy(executable_handle) noexcept;
/// False if the driver cannot make that change in place.
bool update(executable_handle, node_handle, const kernel_launch&) noexcept;
void launch(stream_handle, executable_handle);

/// The assembly text of a kernel `falx_stamp(uint64_t*)`, which stores the device's timer, in
/// nanoseconds. If `dependent`, it waits in its own code.
std::string stamp_assembly(bool dependent);

} // namespace falx::adapter::cuda_hip::driver
