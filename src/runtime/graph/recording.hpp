#pragma once

#include "runtime/queues/queue_impl.hpp"

namespace falx::runtime {

/// Makes the group a node if the queue is recording, or starts to because the group depends on a
/// recorded event. Gives nothing if the group is to run.
std::optional<sycl::event> try_to_record(queue_impl& queue, const command_group& group);

} // namespace falx::runtime
