// The SPIR-V built-ins that code written for DPC++ calls, in terms that every device has.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/group_scans.hpp>

// In __attribute__((...)). Falx's pointers reach all memory.
#define opencl_global
#define opencl_local
#define opencl_private
#define opencl_generic

// The values are those of the SPIR-V specification.
namespace __spv {

struct Scope {
  enum Flag : std::uint32_t { CrossDevice, Device, Workgroup, Subgroup, Invocation };
};

struct MemorySemanticsMask {
  enum Flag : std::uint32_t {
    None = 0,
    Acquire = 0x2,
    Release = 0x4,
    AcquireRelease = 0x8,
    SequentiallyConsistent = 0x10,
    UniformMemory = 0x40,
    SubgroupMemory = 0x80,
    WorkgroupMemory = 0x100,
    CrossWorkgroupMemory = 0x200,
    AtomicCounterMemory = 0x400,
    ImageMemory = 0x800
  };
};

enum class GroupOperation : std::uint32_t { Reduce, InclusiveScan, ExclusiveScan };

} // namespace __spv

namespace sycl::detail {

constexpr memory_scope scope_from_spirv(std::uint32_t scope) noexcept {
  return memory_scope(int(memory_scope::system) - int(scope));
}

constexpr memory_order order_from_spirv(std::uint32_t semantics) noexcept {
  using mask = __spv::MemorySemanticsMask;
  if ((semantics & mask::SequentiallyConsistent) != 0) return memory_order::seq_cst;
  if ((semantics & mask::AcquireRelease) != 0) return memory_order::acq_rel;
  if ((semantics & mask::Release) != 0) return memory_order::release;
  return (semantics & mask::Acquire) != 0 ? memory_order::acquire : memory_order::relaxed;
}

template <class Function> auto in_spirv_group(std::uint32_t scope, const Function& function) {
  return scope == __spv::Scope::Subgroup ? function(this_sub_group()) : function(this_group<3>());
}

template <class T, class Step, class Operation>
T spirv_group_sum(std::uint32_t scope, Step step, T x, Operation operation) {
  return in_spirv_group(scope, [&](auto g) -> T {
    switch (static_cast<__spv::GroupOperation>(step)) {
    case __spv::GroupOperation::InclusiveScan: return inclusive_scan_over_group(g, x, operation);
    case __spv::GroupOperation::ExclusiveScan: return exclusive_scan_over_group(g, x, operation);
    default: return reduce_over_group(g, x, operation);
    }
  });
}

} // namespace sycl::detail

#define FALX_PER_AXIS(name, builtin)                                                               \
  inline std::size_t __spirv_BuiltIn##name(int axis) { return builtin(axis); }                     \
  inline std::size_t __spirv_##name##_x() { return builtin(0); }                                   \
  inline std::size_t __spirv_##name##_y() { return builtin(1); }                                   \
  inline std::size_t __spirv_##name##_z() { return builtin(2); }
FALX_PER_AXIS(GlobalInvocationId, __falx_global_id)
FALX_PER_AXIS(GlobalSize, __falx_global_size)
FALX_PER_AXIS(LocalInvocationId, __falx_local_id)
FALX_PER_AXIS(WorkgroupSize, __falx_local_size)
FALX_PER_AXIS(WorkgroupId, __falx_group_id)
FALX_PER_AXIS(NumWorkgroups, __falx_group_count)
#undef FALX_PER_AXIS

#define FALX_OF_SUB_GROUP(name, value)                                                             \
  inline std::uint32_t __spirv_BuiltIn##name() { return value(); }                                 \
  inline std::uint32_t __spirv_##name() { return value(); }
FALX_OF_SUB_GROUP(SubgroupSize, sycl::detail::sub_group_size)
FALX_OF_SUB_GROUP(SubgroupMaxSize, __falx_sub_group_max_size)
FALX_OF_SUB_GROUP(NumSubgroups, sycl::detail::sub_group_count)
FALX_OF_SUB_GROUP(SubgroupId, __falx_sub_group_id)
FALX_OF_SUB_GROUP(SubgroupLocalInvocationId, __falx_sub_group_lane)
#undef FALX_OF_SUB_GROUP

inline void __spirv_MemoryBarrier(std::uint32_t scope, std::uint32_t semantics) noexcept {
  sycl::atomic_fence(sycl::detail::order_from_spirv(semantics),
                     sycl::detail::scope_from_spirv(scope));
}

inline void __spirv_ControlBarrier(std::uint32_t scope, std::uint32_t memory,
                                   std::uint32_t) noexcept {
  sycl::detail::in_spirv_group(
      scope, [&](auto g) { sycl::group_barrier(g, sycl::detail::scope_from_spirv(memory)); });
}

template <class T> T __spirv_SubgroupShuffleINTEL(T x, std::uint32_t lane) noexcept {
  return sycl::detail::shuffle(x, lane);
}
template <class T> T __spirv_SubgroupShuffleXorINTEL(T x, std::uint32_t mask) noexcept {
  return sycl::detail::shuffle(x, __falx_sub_group_lane() ^ mask);
}
template <class T>
T __spirv_SubgroupShuffleDownINTEL(T current, T next, std::uint32_t delta) noexcept {
  const std::uint32_t lanes = __falx_sub_group_max_size();
  const std::uint32_t source = __falx_sub_group_lane() + delta;
  const T near = sycl::detail::shuffle(current, source % lanes);
  const T far = sycl::detail::shuffle(next, source % lanes);
  return source < lanes ? near : far;
}
template <class T>
T __spirv_SubgroupShuffleUpINTEL(T previous, T current, std::uint32_t delta) noexcept {
  return __spirv_SubgroupShuffleDownINTEL(previous, current, __falx_sub_group_max_size() - delta);
}

#define FALX_SHUFFLE(name, function)                                                               \
  template <class T>                                                                               \
  T __spirv_GroupNonUniform##name(std::uint32_t, T x, std::uint32_t by) noexcept {                 \
    return sycl::function(sycl::detail::this_sub_group(), x, by);                                  \
  }
FALX_SHUFFLE(Shuffle, select_from_group)
FALX_SHUFFLE(Broadcast, select_from_group)
FALX_SHUFFLE(ShuffleXor, permute_group_by_xor)
FALX_SHUFFLE(ShuffleUp, shift_group_right)
FALX_SHUFFLE(ShuffleDown, shift_group_left)
#undef FALX_SHUFFLE

template <class T>
T __spirv_GroupBroadcast(std::uint32_t scope, T x, std::uint32_t source) noexcept {
  return sycl::detail::in_spirv_group(scope, [&](auto g) {
    return sycl::group_broadcast(g, x, typename decltype(g)::linear_id_type{source});
  });
}
inline bool __spirv_GroupAny(std::uint32_t scope, bool vote) noexcept {
  return sycl::detail::in_spirv_group(scope, [&](auto g) { return sycl::any_of_group(g, vote); });
}
inline bool __spirv_GroupAll(std::uint32_t scope, bool vote) noexcept {
  return !__spirv_GroupAny(scope, !vote);
}

#define FALX_GROUP_SUM(name, operation)                                                            \
  template <class Step, class T>                                                                   \
  T __spirv_Group##name(std::uint32_t scope, Step step, T x) noexcept {                            \
    return sycl::detail::spirv_group_sum(scope, step, x, sycl::operation<T>());                    \
  }
FALX_GROUP_SUM(IAdd, plus)
FALX_GROUP_SUM(FAdd, plus)
FALX_GROUP_SUM(SMin, minimum)
FALX_GROUP_SUM(UMin, minimum)
FALX_GROUP_SUM(FMin, minimum)
FALX_GROUP_SUM(SMax, maximum)
FALX_GROUP_SUM(UMax, maximum)
FALX_GROUP_SUM(FMax, maximum)
#undef FALX_GROUP_SUM

template <class T>
T __spirv_AtomicLoad(const T* at, std::uint32_t scope, std::uint32_t semantics) noexcept {
  return sycl::detail::atomic_object<T>(const_cast<T*>(at))
      .load(sycl::detail::order_from_spirv(semantics), sycl::detail::scope_from_spirv(scope));
}
template <class T>
void __spirv_AtomicStore(T* at, std::uint32_t scope, std::uint32_t semantics,
                         std::common_type_t<T> value) noexcept {
  sycl::detail::atomic_object<T>(at).store(value, sycl::detail::order_from_spirv(semantics),
                                           sycl::detail::scope_from_spirv(scope));
}
template <class T>
T __spirv_AtomicCompareExchange(T* at, std::uint32_t scope, std::uint32_t equal,
                                std::uint32_t unequal, std::common_type_t<T> desired,
                                std::common_type_t<T> expected) noexcept {
  using sycl::detail::order_from_spirv;
  sycl::detail::atomic_object<T>(at).compare_exchange(
      expected, desired,
      sycl::detail::both_orders(order_from_spirv(equal), order_from_spirv(unequal)),
      sycl::detail::scope_from_spirv(scope));
  return expected;
}

#define FALX_UPDATE(name, operation)                                                               \
  template <class T>                                                                               \
  T __spirv_Atomic##name(T* at, std::uint32_t scope, std::uint32_t semantics,                      \
                         std::common_type_t<T> x) noexcept {                                       \
    return sycl::detail::atomic_object<T>(at).template update<sycl::detail::atomic_op::operation>( \
        x, sycl::detail::order_from_spirv(semantics), sycl::detail::scope_from_spirv(scope));      \
  }
FALX_UPDATE(Exchange, exchange)
FALX_UPDATE(IAdd, add)
FALX_UPDATE(ISub, sub)
FALX_UPDATE(And, bit_and)
FALX_UPDATE(Or, bit_or)
FALX_UPDATE(Xor, bit_xor)
FALX_UPDATE(SMin, signed_min)
FALX_UPDATE(SMax, signed_max)
FALX_UPDATE(UMin, unsigned_min)
FALX_UPDATE(UMax, unsigned_max)
FALX_UPDATE(FAddEXT, float_add)
FALX_UPDATE(FMinEXT, float_min)
FALX_UPDATE(FMaxEXT, float_max)
#undef FALX_UPDATE

#define FALX_CAST(name, space)                                                                     \
  template <class T, class Class>                                                                  \
  T* __spirv_GenericCastToPtrExplicit_To##name(T* at, Class) noexcept {                            \
    return __falx_address_space(at) == (space) ? at : nullptr;                                     \
  }
FALX_CAST(Global, 0)
FALX_CAST(Local, 1)
FALX_CAST(Private, 2)
#undef FALX_CAST

template <class... Arguments>
int __spirv_ocl_printf(const char* format, Arguments... arguments) noexcept {
  return sycl::ext::oneapi::experimental::printf(format, arguments...);
}
inline void __spirv_ocl_prefetch(const void*, std::size_t) noexcept {}
