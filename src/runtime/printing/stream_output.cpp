#include "runtime/printing/stream_output.hpp"

#include "support/immortal.hpp"

#include <sycl/property_list.hpp>

#include <sycl/detail/export.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <sstream>
#include <utility>

namespace sycl::detail {

FALX_API std::uint64_t new_stream_serial() noexcept {
  static constinit std::atomic<std::uint64_t> next{0};
  return next.fetch_add(1, std::memory_order_relaxed);
}

namespace {

struct properties_by_stream {
  std::mutex mutex;
  std::map<std::uint64_t, property_list> lists;
  const property_list none;
};

properties_by_stream& kept_properties() {
  static falx::immortal<properties_by_stream> kept;
  return *kept;
}

} // namespace

FALX_API void keep_stream_properties(std::uint64_t serial, const property_list& properties) {
  const std::lock_guard lock(kept_properties().mutex);
  kept_properties().lists.emplace(serial, properties);
}

FALX_API const property_list& stream_properties(std::uint64_t serial) noexcept {
  properties_by_stream& kept = kept_properties();
  const std::lock_guard lock(kept.mutex);
  const auto found = kept.lists.find(serial);
  return found == kept.lists.end() ? kept.none : found->second;
}

} // namespace sycl::detail

namespace falx::runtime {
namespace {

using std::ios;
using sycl::stream_manipulator;
using sycl::detail::stream_piece;
using writer = stream_output::writer;

/// A kernel's stray number must not make the host fill its memory with padding.
constexpr int widest_field = 4096;

template <class Number> void append(writer& to, Number number) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.flags(to.flags);
  text.width(to.width);
  text.precision(to.precision);
  text << number;
  to.text += text.view();
}

void apply(writer& to, stream_manipulator manipulator) {
  const auto set = [&](ios::fmtflags field, ios::fmtflags value) {
    to.flags = (to.flags & ~field) | value;
  };
  switch (manipulator) {
  case stream_manipulator::flush: break;
  case stream_manipulator::endl: to.text += '\n'; break;
  case stream_manipulator::dec: set(ios::basefield, ios::dec); break;
  case stream_manipulator::hex: set(ios::basefield, ios::hex); break;
  case stream_manipulator::oct: set(ios::basefield, ios::oct); break;
  case stream_manipulator::noshowbase: set(ios::showbase, {}); break;
  case stream_manipulator::showbase: set(ios::showbase, ios::showbase); break;
  case stream_manipulator::noshowpos: set(ios::showpos, {}); break;
  case stream_manipulator::showpos: set(ios::showpos, ios::showpos); break;
  case stream_manipulator::fixed: set(ios::floatfield, ios::fixed); break;
  case stream_manipulator::scientific: set(ios::floatfield, ios::scientific); break;
  case stream_manipulator::hexfloat: set(ios::floatfield, ios::floatfield); break;
  case stream_manipulator::defaultfloat: set(ios::floatfield, {}); break;
  }
}

/// SYCL lets only showbase and showpos outlast their statement.
void end_statement(writer& to) {
  to.flags = (to.flags & (ios::showbase | ios::showpos)) | ios::dec;
  to.width = 0;
  to.precision = writer::default_precision;
}

} // namespace

std::string stream_output::add(std::string_view text, std::uint64_t address, std::uint64_t value) {
  constexpr int bits = sycl::detail::stream_piece_bits;
  writer& to = writers_[address >> bits];
  const int setting = std::clamp(static_cast<int>(value), 0, widest_field);
  switch (static_cast<stream_piece>(address % (1U << bits))) {
  case stream_piece::text: to.text += text; break;
  case stream_piece::character: to.text += static_cast<char>(value); break;
  case stream_piece::signed_16: append(to, static_cast<std::int16_t>(value)); break;
  case stream_piece::signed_32: append(to, static_cast<std::int32_t>(value)); break;
  case stream_piece::signed_64: append(to, static_cast<std::int64_t>(value)); break;
  case stream_piece::unsigned_integer: append(to, value); break;
  case stream_piece::real: append(to, std::bit_cast<double>(value)); break;
  case stream_piece::narrow_real:
    append(to, std::bit_cast<float>(static_cast<std::uint32_t>(value)));
    break;
  case stream_piece::pointer: append(to, std::bit_cast<const void*>(value)); break;
  case stream_piece::width: to.width = setting; break;
  case stream_piece::precision: to.precision = setting; break;
  case stream_piece::end_of_statement: end_statement(to); break;
  case stream_piece::manipulator:
    const auto manipulator = static_cast<stream_manipulator>(value);
    apply(to, manipulator);
    if (manipulator == stream_manipulator::flush || manipulator == stream_manipulator::endl)
      return std::exchange(to.text, {});
  }
  return {};
}

std::string stream_output::flush_all() {
  std::string rest;
  for (const auto& [address, pending] : writers_) rest += pending.text;
  writers_.clear();
  return rest;
}

} // namespace falx::runtime
