// The compiled forms of one kernel on one device, and the policy that bounds their number.
#pragma once

#include "runtime/kernels/build.hpp"
#include "runtime/kernels/launch.hpp"
#include "runtime/kernels/signature.hpp"

namespace falx::runtime {

/// Code for the launches that have its signature and its constants.
struct variant {
  built_kernel code;
  runtime::signature signature;
  std::vector<abi::constant_fact> fixed_fields;
  /// The values of linked_kernel::constants, end to end.
  std::vector<std::byte> constants;

  /// With the registers that the code takes.
  std::size_t max_group_size = 0;
  /// For a range kernel that runs as a grid.
  std::size_t best_group_size = 0;
  /// How many of a looped kernel's groups the device runs at once.
  std::size_t resident_groups = 0;
  abi::report_buffer* report = nullptr;

  /// Fields whose values the code would gain from, as they were at its first launch.
  std::vector<abi::constant_fact> watched_fields;
  /// A bit for each of those that has had no other value since.
  std::atomic<std::uint64_t> steady = 0;
  /// The work-items launched since `steady` last changed.
  std::atomic<std::uint64_t> steady_items = 0;

  variant* older = nullptr;
};

/// Any number of threads may use one. Finding code that exists takes no lock.
class variant_set {
public:
  /// Beyond this many for one set of specialization constants, launches share general code.
  static constexpr std::size_t limit = 16;

  /// Throws errc::kernel_not_supported.
  variant_set(context_impl& context, device_impl& device, const linked_kernel& kernel);
  variant_set(const variant_set&) = delete;
  variant_set& operator=(const variant_set&) = delete;
  ~variant_set();

  /// The context's set. It lasts as long as the context.
  static variant_set& of(context_impl& context, device_impl& device, const linked_kernel& kernel);

  struct launch {
    const linked_kernel& kernel;
    std::span<const specialization_value> constants;
    abi::shape_facts shape;
    abi::hints hints;
    const std::byte* closure = nullptr;
    std::uint64_t items = 0;
  };

  /// The best code that there is, or that it is worth compiling, for a launch.
  const variant& choose(const launch&);
  /// Code that assumes nothing but `folded_grid`.
  const variant& general(const launch&);

private:
  friend class variant_table;

  variant* find(const signature&, const launch&) const;
  bool is_full(const launch&) const;
  variant& add(const signature&, const launch&, std::vector<abi::constant_fact> fixed_fields);
  const variant& promote_if_steady(variant&, const launch&);
  void measure(variant&, const image::contents&) const;

  context_impl& context_;
  ref<device_impl> device_;
  std::vector<std::uint32_t> pointer_offsets_;
  bool specialises_;
  std::recursive_mutex adding_;
  std::atomic<variant*> newest_ = nullptr;
  /// The same kernel's set for another device of the context.
  std::unique_ptr<variant_set> sibling_;
};

} // namespace falx::runtime
