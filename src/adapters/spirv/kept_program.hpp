// What a built program gives as its binary: the SPIR-V, and what the driver made of it. The second
// spares a later run the driver's compiler, and the first serves any other device or driver.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace falx::adapter::spirv {

struct kept_program {
  using bytes = std::span<const std::uint8_t>;

  /// Anything but a result of pack() is all `portable`.
  static kept_program unpack(bytes whole) {
    header head{};
    if (whole.size() >= sizeof head) std::memcpy(&head, whole.data(), sizeof head);
    if (head.mark != own_mark) return {whole};
    const bytes rest = whole.subspan(sizeof head);
    if (std::uint64_t{head.portable_bytes} + head.model_bytes > rest.size()) return {whole};
    const bytes model = rest.subspan(head.portable_bytes, head.model_bytes);
    return {rest.first(head.portable_bytes),
            {reinterpret_cast<const char*>(model.data()), model.size()},
            rest.subspan(head.portable_bytes + model.size())};
  }

  std::vector<std::uint8_t> pack() const {
    const header head{own_mark, static_cast<std::uint32_t>(portable.size()),
                      static_cast<std::uint32_t>(model.size())};
    std::vector<std::uint8_t> whole(sizeof head);
    std::memcpy(whole.data(), &head, sizeof head);
    whole.insert(whole.end(), portable.begin(), portable.end());
    whole.insert(whole.end(), model.begin(), model.end());
    whole.insert(whole.end(), native.begin(), native.end());
    return whole;
  }

  bytes portable;
  /// The device and driver that `native` is for.
  std::string_view model{};
  bytes native{};

private:
  struct header {
    std::uint64_t mark;
    std::uint32_t portable_bytes;
    std::uint32_t model_bytes;
  };

  /// "falxspv1"
  static constexpr std::uint64_t own_mark = 0x3176'7073'786c'6166;
};

} // namespace falx::adapter::spirv
