// The payload of an entry as a row of plain values and lists of them.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace falx::cache {

class record_writer {
public:
  template <class... Values> record_writer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }

  std::vector<std::byte> bytes;

private:
  template <class T> void put(const T& value) { append(std::span(&value, 1)); }
  template <class T> void put(const std::vector<T>& list) {
    put(static_cast<std::uint64_t>(list.size()));
    append(std::span(list));
  }
  template <class T> void append(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.insert(bytes.end(), std::as_bytes(values).begin(), std::as_bytes(values).end());
  }
};

class record_reader {
public:
  explicit record_reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  /// False if the record ends first.
  template <class... Values> bool operator()(Values&... values) { return (get(values) && ...); }

private:
  template <class T> bool get(T& value) { return fill(std::span(&value, 1)); }
  template <class T> bool get(std::vector<T>& list) {
    std::uint64_t count = 0;
    if (!get(count) || count > rest_.size() / sizeof(T)) return false;
    list.resize(count);
    return fill(std::span(list));
  }
  template <class T> bool fill(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (values.size_bytes() > rest_.size()) return false;
    if (!values.empty()) std::memcpy(values.data(), rest_.data(), values.size_bytes());
    rest_ = rest_.subspan(values.size_bytes());
    return true;
  }

  std::span<const std::byte> rest_;
};

} // namespace falx::cache
