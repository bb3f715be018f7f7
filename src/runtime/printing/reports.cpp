#include "runtime/printing/reports.hpp"

#include "runtime/printing/format.hpp"
#include "runtime/printing/stream_output.hpp"
#include "support/log.hpp"

#include <sycl/dpcpp/assert.hpp>

#include <bit>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <thread>

namespace falx::runtime {
namespace {

using word = std::uint64_t;
constexpr word capacity = abi::report_buffer::capacity;

/// A record that takes longer is from a kernel that has died.
constexpr std::chrono::seconds patience{1};

word load(word& shared) { return std::atomic_ref(shared).load(std::memory_order_acquire); }
void store(word& shared, word value) {
  std::atomic_ref(shared).store(value, std::memory_order_release);
}

std::atomic<bool> failures_abort = false;

/// Reads one device's ring.
class reader {
public:
  reader(context_impl& context, device_impl& device)
      : context_(context.handle()), device_(&device) {
    void* memory = nullptr;
    const ur_usm_desc_t aligned{.stype = UR_STRUCTURE_TYPE_USM_DESC,
                                .align = alignof(abi::report_buffer)};
    FALX_UR(device, urUSMHostAlloc, context_, &aligned, nullptr, sizeof *buffer_, &memory);
    buffer_ = new (memory) abi::report_buffer{};
  }
  reader(const reader&) = delete;
  reader& operator=(const reader&) = delete;
  ~reader() { urUSMFree(context_, buffer_); }

  const device_impl* device() const { return device_.get(); }
  abi::report_buffer* buffer() const { return buffer_; }

  /// Prints, and adds each failure to `failures`.
  void drain(std::vector<std::string>& failures) {
    const word end = load(buffer_->reserved);
    if (buffer_->consumed == end) return;
    while (buffer_->consumed < end && take_record()) {
      if (header_.kind == abi::report_kind::failure)
        failures.push_back(describe_failure());
      else
        print(is_stream_piece() ? add_stream_piece() : text());
      store(buffer_->consumed, buffer_->consumed + header_.words);
    }
    print(streams_.flush_all());
    std::fflush(stdout);
    if (const word lost = load(buffer_->lost_records); lost != known_lost_)
      log::warn(lost - std::exchange(known_lost_, lost), " calls of printf on ", device_->label(),
                " printed nothing: kernels can print ", sizeof buffer_->ring >> 20,
                " MiB between waits");
  }

private:
  bool take_record() {
    const word start = buffer_->consumed;
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (load(buffer_->ring[start % capacity]) == 0) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::yield();
    }
    header_ = std::bit_cast<abi::report_header>(std::exchange(buffer_->ring[start % capacity], 0));
    // A kernel's stray write may have hit the ring.
    if (header_.words <= header_.arguments || header_.words > capacity) return false;
    record_.clear();
    for (word index = 1; index < header_.words; ++index)
      record_.push_back(std::exchange(buffer_->ring[(start + index) % capacity], 0));
    return true;
  }

  std::string text() const {
    const std::span<const word> words = record_;
    const auto texts = std::as_bytes(words.subspan(header_.arguments));
    return format_report(words.first(header_.arguments),
                         {reinterpret_cast<const char*>(texts.data()), texts.size()});
  }

  bool is_stream_piece() const {
    constexpr auto& format = sycl::detail::stream_format;
    return header_.arguments == 3 && record_.size() > 3 &&
           std::memcmp(&record_[3], format, sizeof format) == 0;
  }

  std::string add_stream_piece() {
    const std::string_view texts(reinterpret_cast<const char*>(&record_[3]),
                                 (record_.size() - 3) * sizeof(word));
    const std::string_view operand = texts.substr(sizeof sycl::detail::stream_format);
    return streams_.add(operand.substr(0, operand.find('\0')), record_[1], record_[2]);
  }

  static void print(const std::string& output) {
    std::fwrite(output.data(), 1, output.size(), stdout);
  }

  std::string describe_failure() {
    const word failed = load(buffer_->failed_items);
    const word count = failed - buffer_->known_failed_items;
    store(buffer_->known_failed_items, failed);
    const std::string both = text();
    const std::size_t end = both.find(abi::second_wording);
    // Tools that watch a program abort look for the C library's line.
    return concat("on ", device_->label(), ", ", both.substr(0, end),
                  count > 1 ? concat(" (", count, " work-items failed)") : "",
                  failures_abort && end != both.npos ? '\n' + both.substr(end + 1) : "");
  }

  ur_context_handle_t context_;
  ref<device_impl> device_;
  abi::report_buffer* buffer_;
  word known_lost_ = 0;
  abi::report_header header_{};
  std::vector<word> record_;
  stream_output streams_;
};

struct readers : context_attachment {
  explicit readers(context_impl&) {}

  std::atomic<bool> any = false;
  std::mutex mutex;
  std::deque<reader> all;
};

} // namespace

abi::report_buffer* report_buffer_of(context_impl& context, device_impl& device) {
  auto& state = context.attachment<readers>(attachment_slot::reports);
  const std::lock_guard lock(state.mutex);
  for (const reader& each : state.all)
    if (each.device() == &device) return each.buffer();
  state.any = true;
  return state.all.emplace_back(context, device).buffer();
}

std::optional<sycl::exception> drain_reports(context_impl& context) {
  auto& state = context.attachment<readers>(attachment_slot::reports);
  if (!state.any) return {};
  std::vector<std::string> failures;
  const std::lock_guard lock(state.mutex);
  for (reader& each : state.all) each.drain(failures);
  if (failures.empty()) return {};
  if (failures_abort) {
    std::fprintf(stderr, "%s\n", join(failures, "\n").c_str());
    std::abort();
  }
  return sycl::exception(errc::kernel, join(failures, "\n"));
}

} // namespace falx::runtime

bool sycl::detail::abort_on_failed_kernels() noexcept {
  falx::runtime::failures_abort = true;
  return true;
}
