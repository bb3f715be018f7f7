#include "runtime/commands/enqueue.hpp"

#include "runtime/commands/operations.hpp"
#include "runtime/kernels/tuner.hpp"

#include <bit>

namespace falx::runtime {
namespace {

/// Gives the waits to a command's first UR call, and asks for events where they are wanted.
class call_sequence {
public:
  call_sequence(stream& on, std::span<const ur_event_handle_t> waits, events_wanted wanted)
      : on_(on), waits_(waits), wanted_(wanted) {}

  template <class Function, class... Arguments>
  void call(bool last, Function function, const char* name, Arguments... arguments) {
    ur::check(function(on_.handle(), arguments..., waits_.size(),
                       waits_.empty() ? nullptr : waits_.data(), event_for(last)),
              name, on_.device());
    note_call();
  }

  void add(const ur_falx_command_t& next, bool last) {
    if (next.kind == UR_FALX_COMMAND_KIND_PREFETCH)
      call(last, urEnqueueUSMPrefetch, "urEnqueueUSMPrefetch", next.pSrc, next.width, 0);
    else if (next.kind == UR_FALX_COMMAND_KIND_ADVISE)
      FALX_UR(on_.device(), urEnqueueUSMAdvise, on_.handle(), next.pSrc, next.width, next.advice,
              nullptr);
    else if (next.kind == UR_FALX_COMMAND_KIND_COPY && next.height == 1)
      call(last, urEnqueueUSMMemcpy, "urEnqueueUSMMemcpy", false, next.pDst, next.pSrc, next.width);
    else if (next.kind == UR_FALX_COMMAND_KIND_COPY)
      call(last, urEnqueueUSMMemcpy2D, "urEnqueueUSMMemcpy2D", false, next.pDst, next.dstPitch,
           next.pSrc, next.srcPitch, next.width, next.height);
    else if (next.height > 1 && std::has_single_bit(next.dataSize))
      call(last, urEnqueueUSMFill2D, "urEnqueueUSMFill2D", next.pDst, next.dstPitch, next.dataSize,
           next.pData, next.width, next.height);
    else
      for (std::size_t row = 0; row < next.height; ++row)
        call(last && row + 1 == next.height, urEnqueueUSMFill, "urEnqueueUSMFill",
             static_cast<std::byte*>(next.pDst) + row * next.dstPitch, next.dataSize, next.pData,
             next.width);
  }

  void add(const kernel_action& kernel, stream::turn& turn) {
    const prepared_launch& prepared = kernel.prepared;
    if (prepared.empty()) return;
    if (prepared.reports()) turn.may_report();
    const auto launch = [&](const loaded_code& code, const abi::launch_block& planned) {
      const abi::launch_block block = complete_block(planned, prepared.scratch_bytes, turn);
      call(true, urFalxEnqueueKernel, "urFalxEnqueueKernel", code.kernel.get(), &block,
           kernel.closure.data(), kernel.closure.size());
    };
    // The time of a launch that waits for another stream would include that wait.
    if (tuner* const tuning = prepared.chosen->tuning.get();
        tuning && tuning->is_open() && waits_.empty())
      tuning->run(on_.handle(), *prepared.code, prepared.block, std::cref(launch));
    else
      launch(*prepared.code, prepared.block);
  }

  void add(const native_action& native) {
    if (native.call->command) {
      native.call->command->enqueue(on_, waits_, event_for(true));
      return note_call();
    }
    struct request {
      const host_call& user;
      stream& on;
    } asked{*native.call, on_};
    const auto run = [](ur_queue_handle_t, void* data) {
      const auto& [user, on] = *static_cast<request*>(data);
      try {
        user.run(on);
      } catch (...) {
        on.errors().add_current();
      }
    };
    call(true, urEnqueueNativeCommandExp, "urEnqueueNativeCommandExp", +run, &asked, 0, nullptr,
         nullptr);
  }

  /// A command that made no call must still pass its waits on.
  command_events finish() {
    if (!started_ && (!waits_.empty() || wanted_ == events_wanted::first_and_last))
      call(true, urEnqueueEventsWait, "urEnqueueEventsWait");
    return std::move(events_);
  }

private:
  ur_event_handle_t* event_for(bool last) {
    if (last && wanted_ != events_wanted::none) return events_.last.out();
    return !started_ && wanted_ == events_wanted::first_and_last ? events_.first.out() : nullptr;
  }

  void note_call() {
    started_ = true;
    waits_ = {};
  }

  stream& on_;
  std::span<const ur_event_handle_t> waits_;
  const events_wanted wanted_;
  bool started_ = false;
  command_events events_;
};

} // namespace

abi::launch_block complete_block(abi::launch_block block, std::size_t scratch_bytes,
                                 stream::turn& turn) {
  if (scratch_bytes != 0) block.scratch = turn.scratch(scratch_bytes);
  // On a GPU it is the tuner that has chosen such code.
  const bool may_turn = turn.target().own_backlog() || turn.target().device().model().gpu;
  if (turn.goes_backwards(may_turn && (block.flags & abi::can_run_backwards) != 0))
    block.flags |= abi::runs_backwards;
  return block;
}

void enqueue(const kernel_action& kernel, stream::turn& turn) {
  call_sequence(turn.target(), {}, events_wanted::none).add(kernel, turn);
}

command_events enqueue(const action& what, stream::turn& turn,
                       std::span<const ur_event_handle_t> waits, events_wanted wanted) {
  call_sequence calls(turn.target(), waits, wanted);
  if (const auto* kernel = std::get_if<kernel_action>(&what)) {
    calls.add(*kernel, turn);
  } else if (const auto* native = std::get_if<native_action>(&what)) {
    calls.add(*native);
  } else if (const auto* replay = std::get_if<replay_action>(&what)) {
    calls.call(true, urEnqueueCommandBufferExp, "urEnqueueCommandBufferExp",
               replay->commands->prepare(turn));
    replay->commands->conclude(turn);
  } else {
    for_each_operation(what, nullptr,
                       [&](const ur_falx_command_t& next, bool last) { calls.add(next, last); });
  }
  return calls.finish();
}

} // namespace falx::runtime
