#include "cuda/fake/state.hpp"
#include "support/immortal.hpp"

#include <chrono>
#include <set>

namespace {

/// Work, and how far it has got. It outlives its stream for those that wait on it.
struct timeline {
  std::deque<work> pending;
  std::size_t done = 0;

  std::size_t end() const { return done + pending.size(); }
  void run_until(std::size_t position) {
    while (done < position) {
      try {
        pending.front()();
      } catch (const refusal&) {
        lose_device(CUDA_ERROR_ILLEGAL_ADDRESS);
      }
      pending.pop_front();
      ++done;
    }
  }
  void wait_for(std::size_t position) {
    if (done < position) note("host waits");
    run_until(position);
  }
  /// A caller that polls sees progress, one step at a time.
  void query(std::size_t position) {
    if (done >= position) return;
    if (!is_stalled()) run_until(done + 1);
    throw refusal{CUDA_ERROR_NOT_READY};
  }
};

} // namespace

struct falx::adapter::cuda_hip::opaque_stream : counted {
  int device = current_device();
  std::shared_ptr<timeline> line = std::make_shared<timeline>();
};

struct falx::adapter::cuda_hip::opaque_event : counted {
  int device = current_device();
  bool timed = false;
  std::shared_ptr<timeline> line = std::make_shared<timeline>();
  std::size_t position = 0;
  std::shared_ptr<std::uint64_t> time;
};

namespace {

std::set<stream_handle>& streams() {
  static falx::immortal<std::set<stream_handle>> all;
  return *all;
}

const std::shared_ptr<timeline>& line_of(stream_handle stream) {
  static falx::immortal<std::shared_ptr<timeline>> default_line(std::make_shared<timeline>());
  if (!stream) return *default_line;
  require(streams().contains(stream), CUDA_ERROR_INVALID_HANDLE);
  return stream->line;
}

} // namespace

namespace falx::test::fake_cuda {

void enqueue(stream_handle stream, work step) {
  timeline& line = *line_of(stream);
  require(!stream || stream->device == current_device(), CUDA_ERROR_INVALID_HANDLE);
  line.pending.push_back(std::move(step));
}

void drain(stream_handle stream) { line_of(stream)->wait_for(line_of(stream)->end()); }

void drain_all() {
  drain(nullptr);
  for (stream_handle stream : streams()) drain(stream);
}

std::uint64_t device_time() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace falx::test::fake_cuda

int cuStreamCreateWithPriority(stream_handle* stream, unsigned, int) {
  return call(__func__,
              [&] { streams().insert(*stream = new falx::adapter::cuda_hip::opaque_stream); });
}

int cuStreamDestroy_v2(stream_handle stream) {
  return call(__func__, [&] {
    drain(stream);
    require(streams().erase(stream) == 1, CUDA_ERROR_INVALID_HANDLE);
    delete stream;
  });
}

int cuStreamGetCtx(stream_handle stream, context_handle* context) {
  return call(__func__, [&] { *context = context_of(stream ? stream->device : current_device()); });
}

int cuStreamSynchronize(stream_handle stream) {
  return call(__func__, [&] { drain(stream); });
}

int cuStreamQuery(stream_handle stream) {
  return call(__func__, [&] { line_of(stream)->query(line_of(stream)->end()); });
}

int cuStreamWaitEvent(stream_handle stream, event_handle event, unsigned) {
  return call(__func__, [&] {
    enqueue(stream, [line = event->line, at = event->position] { line->run_until(at); });
  });
}

int cuEventCreate(event_handle* event, unsigned flags) {
  return call(__func__, [&] {
    *event = new falx::adapter::cuda_hip::opaque_event;
    (*event)->timed = !(flags & CU_EVENT_DISABLE_TIMING);
  });
}

int cuEventDestroy_v2(event_handle event) {
  return call(__func__, [&] { delete event; }, needs::init);
}

int cuEventRecord(event_handle event, stream_handle stream) {
  return call(__func__, [&] {
    require(event->device == current_device(), CUDA_ERROR_INVALID_HANDLE);
    event->time = std::make_shared<std::uint64_t>();
    enqueue(stream, [time = event->time] { *time = device_time(); });
    event->line = line_of(stream);
    event->position = event->line->end();
  });
}

int cuEventSynchronize(event_handle event) {
  return call(__func__, [&] { event->line->wait_for(event->position); });
}

int cuEventQuery(event_handle event) {
  return call(__func__, [&] { event->line->query(event->position); });
}

int cuEventElapsedTime(float* milliseconds, event_handle from, event_handle to) {
  return call(__func__, [&] {
    for (event_handle event : {from, to}) {
      require(event->timed && event->time, CUDA_ERROR_INVALID_HANDLE);
      require(event->line->done >= event->position, CUDA_ERROR_NOT_READY);
    }
    *milliseconds = static_cast<std::int64_t>(*to->time - *from->time) / 1e6;
  });
}
