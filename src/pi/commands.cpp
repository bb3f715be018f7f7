// What is enqueued and waited for. Many of these take UR's arguments as they are.
#include "pi/table.hpp"

namespace falx::pi {
namespace {

using std::size_t;

#define FALX_ORDERING                                                                              \
  std::uint32_t wait_count, const ur_event_handle_t *waits, ur_event_handle_t *signal
#define FALX_IN_ORDER wait_count, waits, signal

ur_result_t launch(ur_queue_handle_t queue, ur_kernel_handle_t kernel, std::uint32_t dimensions,
                   const size_t* offset, const size_t* global, const size_t* local, FALX_ORDERING) {
  return urEnqueueKernelLaunch(queue, kernel, dimensions, offset, global, local, 0, nullptr,
                               FALX_IN_ORDER);
}

template <auto function>
ur_result_t transfer_box(ur_queue_handle_t queue, ur_mem_handle_t buffer, cl_bool blocking,
                         const ur_rect_offset_t* origin, const ur_rect_offset_t* host_origin,
                         const ur_rect_region_t* region, size_t row, size_t slice, size_t host_row,
                         size_t host_slice, void* host, FALX_ORDERING) {
  return function(queue, buffer, blocking, *origin, *host_origin, *region, row, slice, host_row,
                  host_slice, host, FALX_IN_ORDER);
}

ur_result_t copy_box(ur_queue_handle_t queue, ur_mem_handle_t from, ur_mem_handle_t to,
                     const ur_rect_offset_t* from_origin, const ur_rect_offset_t* to_origin,
                     const ur_rect_region_t* region, size_t from_row, size_t from_slice,
                     size_t to_row, size_t to_slice, FALX_ORDERING) {
  return urEnqueueMemBufferCopyRect(queue, from, to, *from_origin, *to_origin, *region, from_row,
                                    from_slice, to_row, to_slice, FALX_IN_ORDER);
}

ur_result_t set_bytes(ur_queue_handle_t queue, void* to, std::int32_t value, size_t size,
                      FALX_ORDERING) {
  const std::uint8_t byte = value;
  return urEnqueueUSMFill(queue, to, 1, &byte, size, FALX_IN_ORDER);
}

} // namespace

void add_commands(table& plugin) {
  plugin.set<urQueueFinish>(24);
  plugin.set<urQueueFlush>(25);
  plugin.set<urEventWait>(67);
  plugin.set<urEventRetain>(70);
  plugin.set<urEventRelease>(71);

  plugin.set<launch>(78);
  plugin.set<urEnqueueEventsWait>(80);
  plugin.set<urEnqueueEventsWaitWithBarrier>(81);
  plugin.set<urEnqueueMemBufferRead>(82);
  plugin.set<transfer_box<urEnqueueMemBufferReadRect>>(83);
  plugin.set<urEnqueueMemBufferWrite>(84);
  plugin.set<transfer_box<urEnqueueMemBufferWriteRect>>(85);
  plugin.set<urEnqueueMemBufferCopy>(86);
  plugin.set<copy_box>(87);
  plugin.set<urEnqueueMemBufferFill>(88);
  plugin.set<urEnqueueMemBufferMap>(93);
  plugin.set<urEnqueueMemUnmap>(94);
  plugin.set<set_bytes>(99);
  plugin.set<urEnqueueUSMMemcpy>(100);
  plugin.set<urEnqueueUSMPrefetch>(101);
}

} // namespace falx::pi
