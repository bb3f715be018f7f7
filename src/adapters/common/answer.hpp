#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

namespace falx::adapter {

/// Where the result of an info query goes. Each call returns true, so that a case of a query's
/// switch reads `return out.as<std::uint32_t>(lanes);`. Too small a buffer throws.
class answer {
public:
  answer(std::size_t capacity, void* value, std::size_t* size)
      : capacity_(capacity), value_(value), size_(size) {}

  /// T is the type that the API gives the query; it is never deduced.
  template <class T> bool as(std::type_identity_t<T> value) const {
    return bytes(static_cast<const void*>(&value), sizeof(T));
  }
  template <class T> bool list(std::span<const std::type_identity_t<T>> values) const {
    return bytes(static_cast<const void*>(values.data()), values.size_bytes());
  }
  bool text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
  bool flag(bool value) const { return as<std::uint8_t>(value); }
  bool bytes(const void* source, std::size_t count) const;

  /// For a query whose caller supplies the `count` values. Empty if it asks only for their size.
  template <class T> std::span<T> given(std::size_t count) const {
    bytes(value_, count * sizeof(T));
    return {static_cast<T*>(value_), value_ ? count : 0};
  }

private:
  std::size_t capacity_;
  void* value_;
  std::size_t* size_;
};

} // namespace falx::adapter
