// Functions of release 0.1 that the headers no longer declare. A member is written as a function
// that takes its object first, under the member's symbol.
#include "released/headers.hpp"

#include <new>

namespace sycl::detail {

FALX_API context adopt_context(backend which, std::uintptr_t native,
                               const async_handler& on_error) {
  return adopt_context(which, native, sink_of(on_error));
}

FALX_API queue adopt_queue(backend which, std::uintptr_t native, const context& owner,
                           const async_handler& on_error) {
  return adopt_queue(which, native, owner, sink_of(on_error));
}

} // namespace sycl::detail

namespace falx::released {

using namespace sycl;
using ext::oneapi::experimental::command_graph;
using ext::oneapi::experimental::node;

// How long each struct was.
constexpr std::size_t kernel_launch_bytes = 72;
constexpr std::size_t buffer_request_bytes = 72;
constexpr std::size_t access_request_bytes = 88;
constexpr std::size_t argument_bytes = 24;
constexpr std::size_t global_variable_bytes = 32;

#define FALX_AS(symbol, ...)                                                                       \
  FALX_API __VA_ARGS__ __asm__(symbol);                                                            \
  __VA_ARGS__
// A constructor has a symbol for whole objects, and another for bases.
#define FALX_CONSTRUCTOR(type, rest, name, parameters)                                             \
  FALX_API void name##_base parameters __asm__(type "C2" rest)                                     \
      __attribute__((alias(type "C1" rest)));                                                      \
  FALX_AS(type "C1" rest, void name parameters)

FALX_AS("_ZN4sycl6detail10set_kernelERNS_7handlerERKNS0_13kernel_launchE",
        void set_kernel(handler& group, const void* launch)) {
  detail::set_kernel(group, {launch, kernel_launch_bytes});
}

FALX_CONSTRUCTOR("_ZN4sycl6detail11buffer_base", "ERKNS0_14buffer_requestERKNS_13property_listE",
                 make_buffer, (void* self, const void* request, const property_list& properties)) {
  new (self) detail::buffer_base(detail::sized_struct{request, buffer_request_bytes}, properties);
}

FALX_AS("_ZN4sycl6detail13open_accessorERKNS0_11buffer_baseEPNS_7handlerERKNS0_14access_"
        "requestERKNS_13property_listE",
        detail::buffer_slot open_accessor(const detail::buffer_base& memory, handler* group,
                                          const void* request, const property_list& properties)) {
  return detail::open_accessor(memory, group, {request, access_request_bytes}, properties);
}

FALX_AS("_ZN4sycl7handler12set_argumentEiRKNS_6detail8argumentE",
        void set_argument(handler& self, int index, const void* value)) {
  self.set_argument(index, {value, argument_bytes});
}

FALX_CONSTRUCTOR("_ZN4sycl6detail14parameter_base", "ERKNS0_8argumentE", make_parameter,
                 (void* self, const void* value)) {
  new (self) detail::parameter_base(detail::sized_struct{value, argument_bytes});
}

FALX_AS("_ZN4sycl6detail14parameter_base6assignERKNS0_8argumentE",
        void assign(detail::parameter_base& self, const void* value)) {
  self.assign({value, argument_bytes});
}

FALX_AS("_ZN4sycl7handler6locateERKNS_6detail15global_variableEmmm",
        void* locate(handler& self, const void* global, std::size_t count, std::size_t first,
                     std::size_t element_bytes)) {
  return self.locate({global, global_variable_bytes}, count, first, element_bytes);
}

// Its callers do not say whether the selector is a function, but an object's address equals none.
FALX_AS("_ZN4sycl6device6selectENS_6detail12selector_refE",
        device select(detail::selector_ref selector)) {
  detail::selector_function* function = nullptr;
  __builtin_memcpy(static_cast<void*>(&function), selector.state, sizeof function);
  return device::select(selector, function);
}

FALX_AS("_ZNK4sycl6device17partition_equallyEm",
        std::vector<device> partition_equally(const device& self, std::size_t count)) {
  return self.split_equally(count);
}

FALX_AS("_ZNK4sycl6device19partition_by_countsERKSt6vectorImSaImEE",
        std::vector<device> partition_by_counts(const device& self,
                                                const std::vector<std::size_t>& counts)) {
  return self.split_by_counts(counts);
}

FALX_AS("_ZNK4sycl6device19partition_by_domainENS_4info25partition_affinity_domainE",
        std::vector<device> partition_by_domain(const device& self,
                                                info::partition_affinity_domain domain)) {
  return self.split_by_domain(domain);
}

FALX_AS("_ZN4sycl3ext6oneapi12experimental13command_graphILNS2_11graph_stateE0EE9add_groupENS_"
        "6detail14group_functionERKNS_13property_listE",
        node add_group(command_graph<>& self, detail::group_function function,
                       const property_list& properties)) {
  return self.add([&](handler& group) { function.call(function.state, group); }, properties);
}

FALX_CONSTRUCTOR("_ZN4sycl14exception_list",
                 "ENS_6detail11from_impl_tESt6vectorINSt15__exception_ptr13exception_ptrESaIS5_EE",
                 make_exception_list,
                 (void* self, detail::from_impl_t, std::vector<std::exception_ptr> errors)) {
  const auto storage = detail::make_ref<detail::kept<std::vector<std::exception_ptr>>>(errors);
  auto* const made = new (self) exception_list;
  made->storage_ = storage.get();
  made->begin_ = storage->value.data();
  made->end_ = made->begin_ + errors.size();
}

#undef FALX_CONSTRUCTOR
#undef FALX_AS

} // namespace falx::released
