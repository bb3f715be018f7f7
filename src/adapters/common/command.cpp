#include "adapters/common/command.hpp"

namespace falx::adapter {

void command::assign(const any_operation& source) {
  any_operation own = source;
  const auto keep = [&](std::span<const std::byte>& data) {
    bytes_ = std::vector(data.begin(), data.end());
    data = bytes_;
  };
  bool empty = false;
  if (auto* launch = std::get_if<launch_operation>(&own)) {
    keep(launch->closure);
    code_ = ref(launch->code);
    block_ = *launch->block;
    launch->block = &block_;
    empty = does_nothing(*launch);
  } else if (auto* fill = std::get_if<fill_operation>(&own)) {
    keep(fill->pattern);
    empty = does_nothing(*fill);
  } else if (const auto* copy = std::get_if<copy_operation>(&own)) {
    empty = does_nothing(*copy);
  }
  operation_ = empty ? any_operation() : own;
  standard_.reset();
}

void command::assign(launch_request request, device& target) {
  packed_arguments packed = request.arguments.pack();
  const abi::launch_block block =
      make_launch_block(request.code->facts(target), request.dimensions, request.global.data(),
                        request.local ? request.local->data() : nullptr, packed.local_bytes);
  auto parts = std::make_unique<standard_parts>(std::move(request), std::move(packed.offsets));
  parts->launch = {parts->offsets, parts->request.offset, false, &parts->request.arguments};
  assign(launch_operation{parts->request.code.get(), &block, packed.bytes, &parts->launch});
  standard_ = std::move(parts);
}

} // namespace falx::adapter
