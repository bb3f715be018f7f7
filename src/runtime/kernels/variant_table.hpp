// The code that there is for a kernel. It decides nothing, and compiles nothing.
#pragma once

#include "runtime/kernels/registry.hpp"
#include "runtime/kernels/variant.hpp"

namespace falx::runtime {

/// A specialization constant that has been set.
struct specialization_value {
  const void* id; ///< The address of its specialization_id.
  std::span<const std::byte> bytes;
};

/// The variants of one kernel on one device, for one set of specialization constants. Any number of
/// threads may use one. A variant lasts as long as its table, and finding one takes no lock.
class variant_table : public shared_object {
public:
  /// It lasts as long as the context. Throws errc::kernel_not_supported.
  static variant_table& of(context_impl& context, device_impl& device, const linked_kernel& kernel);
  /// The same kernel's table for these values. Constants that are not among them have their
  /// defaults. Those of the 32 sets that were used last are kept, and `dropped` gets one that no
  /// longer is.
  ref<variant_table> with_constants(const linked_kernel& kernel,
                                    std::span<const specialization_value> values,
                                    ref<variant_table>& dropped);

  /// The most specialised variant that was made for such a launch.
  variant* find(const signature& seen, const std::byte* closure, const range_size& size) const;
  variant* find(const conditions& exactly) const;
  /// Code that was made for other launches, and is right for this one too.
  const loaded_code* find_stand_in(const signature& seen, const std::byte* closure) const;
  /// If an equal variant has come meanwhile, it returns that one.
  variant& add(std::unique_ptr<variant> fresh);
  const loaded_code& keep(std::unique_ptr<loaded_code> code);
  /// How many are steady, or how many are not.
  std::size_t count(bool steady) const { return counts_[steady]; }

  context_impl& context;
  const ref<device_impl> device;
  const std::vector<std::uint32_t> pointer_offsets;
  /// The values of linked_kernel::constants, end to end.
  const std::vector<std::byte> constants;
  /// FALX_SPECIALISE allows it, and there is a JIT.
  const bool specialises;
  /// Code may be compiled for one size of range, and timed.
  const bool fixes_sizes;
  /// A variant has been asked for, so there is nothing to guess.
  std::atomic<bool> is_known = false;
  /// A launch has gone to compile its own variant.
  std::atomic<bool> is_being_filled = false;
  /// For threads that want the same code to make it only once.
  std::recursive_mutex filling;

private:
  friend class table_index;

  variant_table(context_impl& in, device_impl& on, const linked_kernel& kernel,
                std::vector<std::byte> values);
  ~variant_table() override;

  /// Both are indexed by variant::is_steady.
  std::array<std::atomic<variant*>, 2> newest_{};
  std::array<std::atomic<std::size_t>, 2> counts_{};
  std::mutex adding_;
  std::vector<std::unique_ptr<loaded_code>> code_;
  /// The same kernel's table for another device of the context.
  ref<variant_table> sibling_;
  /// The one used last is first. `filling` guards it.
  std::vector<ref<variant_table>> by_constants_;
};

/// Keeps a table, and the context that its code needs.
struct table_hold {
  table_hold() = default;
  explicit table_hold(variant_table& kept) : context(&kept.context), table(&kept) {}

  ref<context_impl> context;
  ref<variant_table> table;
};

inline device_kind kind_of(const device_impl& device) {
  return kind_of(device.isa().value_or(jit::instruction_set::x86_64), device.target().arch);
}

/// Why the image must not be launched on such a device although it would run; empty if it may.
std::string lack_of_code(const image::contents& image, const device_kind& device);

/// Why the device cannot run the image, as in "it needs aspect::fp64"; empty if it can.
std::string obstacle_to(const image::contents& image, const device_impl& device);

} // namespace falx::runtime
