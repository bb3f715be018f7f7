#include "runtime/commands/action.hpp"

#include "runtime/usm/device_globals.hpp"

#include <algorithm>
#include <bit>

namespace falx::runtime {
namespace {

/// Gives the waits to a command's first UR call, and asks for events where they are wanted.
class encoder {
public:
  encoder(stream::turn& turn, std::span<const ur_event_handle_t> waits, events_wanted wanted)
      : turn_(turn), waits_(waits), wanted_(wanted) {}

  void operator()(const no_action&) {}
  void operator()(const host_action&) {}

  void operator()(const kernel_action& kernel) {
    const prepared_launch& prepared = kernel.prepared;
    if (prepared.empty()) return;
    abi::launch_block block = prepared.block;
    if (prepared.scratch_bytes != 0) block.scratch = turn_.scratch(prepared.scratch_bytes);
    if (prepared.reports()) turn_.may_report();
    call(true, urFalxEnqueueKernel, "urFalxEnqueueKernel", prepared.kernel, &block,
         kernel.closure.data(), kernel.closure.size());
  }

  void operator()(const copy_action& copy) {
    for (const rows& piece : copy.pieces) {
      const bool last = &piece == &copy.pieces.back();
      if (piece.height == 1)
        call(last, urEnqueueUSMMemcpy, "urEnqueueUSMMemcpy", false, piece.to, piece.from,
             piece.width);
      else
        call(last, urEnqueueUSMMemcpy2D, "urEnqueueUSMMemcpy2D", false, piece.to, piece.to_pitch,
             piece.from, piece.from_pitch, piece.width, piece.height);
    }
  }

  void operator()(const fill_action& fill) {
    const byte_vector& pattern = fill.pattern;
    for (const rows& piece : fill.pieces) {
      const bool last = &piece == &fill.pieces.back();
      if (piece.height > 1 && std::has_single_bit(pattern.size())) {
        call(last, urEnqueueUSMFill2D, "urEnqueueUSMFill2D", piece.to, piece.to_pitch,
             pattern.size(), pattern.data(), piece.width, piece.height);
        continue;
      }
      for (std::size_t row = 0; row < piece.height; ++row)
        call(last && row + 1 == piece.height, urEnqueueUSMFill, "urEnqueueUSMFill",
             piece.to + row * piece.to_pitch, pattern.size(), pattern.data(), piece.width);
    }
  }

  void operator()(const hint_action& hint) {
    if (!hint.has_effect()) return;
    if (hint.is_prefetch)
      call(true, urEnqueueUSMPrefetch, "urEnqueueUSMPrefetch", hint.address, hint.bytes, 0);
    else
      FALX_UR(turn_.target().device(), urEnqueueUSMAdvise, turn_.target().handle(), hint.address,
              hint.bytes, hint.advice, nullptr);
  }

  void operator()(const native_action& native) {
    struct request {
      const host_call& user;
      stream& on;
    } asked{*native.call, turn_.target()};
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

  void operator()(const replay_action& replay) {
    call(true, urEnqueueCommandBufferExp, "urEnqueueCommandBufferExp",
         replay.commands->prepare(turn_));
  }

  /// A command that made no call must still pass its waits on.
  command_events finish() {
    if (!started_ && (!waits_.empty() || wanted_ == events_wanted::first_and_last))
      call(true, urEnqueueEventsWait, "urEnqueueEventsWait");
    return std::move(events_);
  }

private:
  template <class Function, class... Arguments>
  void call(bool last, Function function, const char* name, Arguments... arguments) {
    ur_event_handle_t* event = nullptr;
    if (last && wanted_ != events_wanted::none)
      event = events_.last.out();
    else if (!started_ && wanted_ == events_wanted::first_and_last)
      event = events_.first.out();
    const stream& on = turn_.target();
    ur::check(function(on.handle(), arguments..., waits_.size(),
                       waits_.empty() ? nullptr : waits_.data(), event),
              name, on.device());
    started_ = true;
    waits_ = {};
  }

  stream::turn& turn_;
  std::span<const ur_event_handle_t> waits_;
  const events_wanted wanted_;
  bool started_ = false;
  command_events events_;
};

} // namespace

std::size_t bytes_of(std::span<const rows> pieces) {
  std::size_t total = 0;
  for (const rows& each : pieces) total += each.width * each.height;
  return total;
}

std::string_view name_of(const action& what) {
  if (const auto* kernel = std::get_if<kernel_action>(&what)) return kernel->contents->display_name;
  constexpr std::array<std::string_view, std::variant_size_v<action>> names{
      "empty", "kernel", "copy", "fill", "hint", "host task", "native command", "graph"};
  return names[what.index()];
}

void kernel_action::set_argument(int index, std::span<const std::byte> value) {
  if (index < 0 || std::cmp_greater_equal(index, contents->captures.size()))
    fail(errc::kernel_argument, "the kernel ", contents->display_name, " has ",
         contents->captures.size(), " captures, so it has no argument ", index);
  const auto& capture = contents->captures[index];
  if (capture.size != value.size())
    fail(errc::kernel_argument, "argument ", index, " of the kernel ", contents->display_name,
         " has ", capture.size, " bytes, not ", value.size());
  std::ranges::copy(value, closure.begin() + capture.offset);
}

void kernel_action::prepare(context_impl& context, device_impl& device) {
  std::vector<specialization_value> values;
  values.reserve(constants.size());
  for (const constant_value& each : constants) values.push_back({each.id, each.bytes});
  for (const linked_kernel::constant& each : link(*launch.image).constants)
    if (each.symbol->kind == image::symbol_kind::device_global) {
      const auto& slot = *static_cast<const sycl::detail::device_global_slot*>(each.id);
      values.push_back(
          {each.id, std::as_bytes(std::span(
                        &device_copy_of(context, device, slot, each.symbol->object_size), 1))});
    }
  launch.closure = closure.data();
  prepared = prepare_launch(context, device, launch, local_bytes, local_alignment, values);
}

command_events enqueue(const action& what, stream::turn& turn,
                       std::span<const ur_event_handle_t> waits, events_wanted wanted) {
  encoder encode(turn, waits, wanted);
  std::visit(encode, what);
  return encode.finish();
}

} // namespace falx::runtime
