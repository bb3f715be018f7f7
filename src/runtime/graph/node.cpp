#include "runtime/graph/node.hpp"

#include "runtime/graph/executable.hpp"
#include "runtime/queues/event_impl.hpp"
#include "runtime/received.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <numeric>

namespace falx::runtime {
namespace {

node_type type_of(const command_group& group) {
  const action& what = group.work.what;
  if (group.submitted_graph) return node_type::subgraph;
  if (group.barrier != barrier_kind::none) return node_type::ext_oneapi_barrier;
  if (group.allocates) return node_type::async_malloc;
  if (group.frees) return node_type::async_free;
  if (std::holds_alternative<kernel_action>(what)) return node_type::kernel;
  if (std::holds_alternative<copy_action>(what)) return node_type::memcpy;
  if (const auto* fill = std::get_if<fill_action>(&what))
    return fill->is_memset ? node_type::memset : node_type::memfill;
  if (const auto* hint = std::get_if<hint_action>(&what))
    return hint->is_prefetch ? node_type::prefetch : node_type::memadvise;
  if (std::holds_alternative<host_action>(what)) return node_type::host_task;
  if (std::holds_alternative<native_action>(what)) return node_type::native_command;
  return node_type::empty;
}

const parameter_impl& value_of(const parameter_binding& binding) {
  return static_cast<const parameter_impl&>(*binding.parameter);
}

} // namespace

std::recursive_mutex& graph_mutex() {
  static immortal<std::recursive_mutex> mutex;
  return *mutex;
}

recipe::recipe(const command_group& group)
    : type(type_of(group)), what(group.work.what), kept(group.work.kept),
      graph(group.submitted_graph),
      requirements(group.requirements.begin(), group.requirements.end()),
      parameters(group.parameters) {
  if (!parameters.empty() && type != node_type::kernel)
    fail(errc::invalid, "only a kernel can take a dynamic_parameter");
  if (graph && static_cast<executable&>(*graph).owned_bytes() != 0)
    fail(errc::invalid, "a graph that owns allocations cannot be a sub-graph");
}

recipe recipe::snapshot(context_impl& context, device_impl& device) const {
  recipe now = *this;
  now.parameters.clear();
  auto* kernel = std::get_if<kernel_action>(&now.what);
  if (!kernel) return now;

  std::vector<parameter_binding> oldest_first = parameters;
  std::ranges::sort(oldest_first, {},
                    [](const parameter_binding& each) { return value_of(each).version; });
  for (const parameter_binding& each : oldest_first) {
    const parameter_impl& value = value_of(each);
    kernel->set_argument(each.index, value.bytes);
    if (value.accessor) now.requirements.push_back(value.accessor->requirement_on(context, device));
  }
  bind_accessors(*kernel, now.requirements);
  kernel->prepare(context, device);
  return now;
}

std::vector<sycl::ext::oneapi::experimental::node> handles_of(std::span<node_impl* const> nodes) {
  std::vector<sycl::ext::oneapi::experimental::node> handles;
  handles.reserve(nodes.size());
  for (node_impl* each : nodes) handles.emplace_back(from_impl, each);
  return handles;
}

const char* name_of(node_type type) {
  constexpr const char* names[] = {"empty",     "subgraph",  "kernel",         "memcpy",
                                   "memset",    "memfill",   "prefetch",       "memadvise",
                                   "barrier",   "host_task", "native_command", "async_malloc",
                                   "async_free"};
  return names[static_cast<int>(type)];
}

} // namespace falx::runtime

namespace sycl {

using namespace ::falx::runtime;

detail::parameter_base::parameter_base(sized_struct initial)
    : handle(from_impl, make_ref<parameter_impl>()) {
  assign(initial);
}

void detail::parameter_base::assign(sized_struct given) {
  const argument value = *received<argument>(given);
  const std::lock_guard lock(graph_mutex());
  static std::uint64_t updates = 0;
  const auto* bytes = static_cast<const std::byte*>(value.data);
  impl_->bytes.assign(bytes, bytes + value.bytes);
  impl_->accessor = static_cast<accessor_impl*>(value.accessor);
  impl_->version = ++updates;
}

void handler::set_parameter(int index, const detail::parameter_base& parameter) {
  require_parameter(parameter);
  const std::lock_guard lock(graph_mutex());
  group_.arguments.push_back({index, impl_of(parameter)->bytes});
  group_.parameters.push_back({index, impl_of(parameter).get()});
}

void handler::require_parameter(const detail::parameter_base& parameter) {
  if (!group_.building)
    fail(errc::invalid, "a dynamic_parameter can be used only in a command group that is passed to "
                        "command_graph::add");
  const std::lock_guard lock(graph_mutex());
  if (impl_of(parameter)->accessor) group_.require(*impl_of(parameter)->accessor);
}

namespace ext::oneapi::experimental {

node_type node::get_type() const {
  const std::lock_guard lock(graph_mutex());
  return impl_->current().type;
}

owned_list<node> node::predecessors() const {
  const std::lock_guard lock(graph_mutex());
  return handles_of(impl_->predecessors);
}

owned_list<node> node::successors() const {
  const std::lock_guard lock(graph_mutex());
  return handles_of(impl_->successors);
}

node node::get_node_from_event(const event& recorded) {
  shared_object* const found = impl_of(recorded)->recorded_node();
  if (!found) fail(errc::invalid, "the event does not come from a queue that was recording");
  return {from_impl, static_cast<node_impl*>(found)};
}

void node::resize(int dimensions, const sycl::detail::triple& global,
                  const sycl::detail::triple* local) {
  const std::lock_guard lock(graph_mutex());
  auto* kernel = std::get_if<kernel_action>(&impl_->current().what);
  if (!kernel) fail(errc::invalid, "only a kernel node has a range to update");
  const auto& contents = *kernel->contents;
  if (contents.dimensions != dimensions)
    fail(errc::invalid, "the kernel ", contents.display_name, " has ", int{contents.dimensions},
         " dimensions, not ", dimensions);
  if (contents.kind == ::falx::image::kind::looped ||
      contents.kind == ::falx::image::kind::single_task)
    fail(errc::invalid, "the range of a single_task, or of a reduction over a range, cannot be "
                        "updated alone; update the whole graph or use a dynamic_command_group");

  sycl::detail::kernel_launch& launch = kernel->launch;
  for (int axis = 0; axis < 3; ++axis) {
    launch.global_size[axis] = global.values[2 - axis];
    launch.local_size[axis] = local ? local->values[2 - axis]
                                    : std::gcd(launch.local_size[axis], launch.global_size[axis]);
  }
}

std::size_t dynamic_command_group::get_active_index() const {
  const std::lock_guard lock(graph_mutex());
  return impl_->active;
}

void dynamic_command_group::set_active_index(std::size_t index) {
  const std::lock_guard lock(graph_mutex());
  if (index >= impl_->choices.size())
    fail(errc::invalid, "the dynamic_command_group has ", impl_->choices.size(),
         " command groups, so none has the index ", index);
  impl_->active = index;
}

} // namespace ext::oneapi::experimental
} // namespace sycl
