#include "runtime/queues/queue_impl.hpp"

#include <sycl/queue.hpp>

namespace sycl {

using namespace ::falx::runtime;

queue::queue(const property_list& properties) : queue(device(), properties) {}

queue::queue(const device& target, const property_list& properties)
    : queue(make(nullptr, target, nullptr, properties)) {}

queue::queue(const context& owner, const device& target, const property_list& properties)
    : queue(make(&owner, target, nullptr, properties)) {}

queue queue::make(const context* owner, const device& target, const ref<error_sink>& on_error,
                  const property_list& properties) {
  return {from_impl,
          make_ref<queue_impl>(owner ? impl_of(*owner) : default_context(*impl_of(target)),
                               impl_of(target), on_error, properties)};
}

// Among equally good devices, one of the context's wins.
device queue::select(const context& owner, detail::selector_ref selector) {
  const auto score = [&](const device& candidate) {
    return selector.score(selector.state, candidate);
  };
  device best(score);
  for (const device& candidate : owner.get_devices())
    if (score(candidate) >= score(best) && !impl_of(owner)->contains(*impl_of(best)))
      best = candidate;
  return best;
}

backend queue::get_backend() const noexcept { return impl_->device().platform().backend(); }
context queue::get_context() const { return {from_impl, &impl_->context()}; }
device queue::get_device() const { return {from_impl, &impl_->device()}; }
bool queue::is_in_order() const { return impl_->in_order(); }
const property_list& queue::properties() const noexcept { return impl_->properties(); }

template <> FALX_API context queue::get_info<info::queue::context>() const { return get_context(); }
template <> FALX_API device queue::get_info<info::queue::device>() const { return get_device(); }

event queue::submit_group(detail::group_function function) { return impl_->submit(function); }

event queue::submit_group(detail::group_function function, const queue& fallback) {
  try {
    return impl_->submit(function);
  } catch (const exception&) {
    return fallback.impl_->submit(function);
  }
}

void queue::wait() const { impl_->wait(); }
void queue::throw_asynchronous() const { impl_->errors().deliver(); }

void queue::wait_and_throw() const {
  wait();
  throw_asynchronous();
}

void queue::khr_flush() const noexcept { impl_->flush(); }

bool queue::ext_oneapi_empty() const { return impl_->idle(); }

bool queue::in_order_has_commands() const {
  if (!is_in_order()) fail(errc::invalid, "only an in-order queue has a last event");
  return impl_->has_commands();
}

void queue::ext_oneapi_set_external_event(const event& earlier) {
  if (!is_in_order()) fail(errc::invalid, "only an in-order queue takes an external event");
  submit([&](handler& group) { group.depends_on(earlier); });
}

event queue::ext_oneapi_submit_barrier() {
  return submit([](handler& group) { group.ext_oneapi_barrier(); });
}

} // namespace sycl
