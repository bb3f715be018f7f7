// A bit for each work-item of a sub-group, and the vote that makes one.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

class sub_group_mask {
  using word = std::uint64_t;

public:
  static constexpr std::size_t max_bits = 64;

  class reference {
  public:
    reference(const reference&) = default;
    reference& operator=(bool value) noexcept {
      mask_.set(position_, value);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies a bit, not the reference.
    reference& operator=(const reference& other) noexcept { return *this = bool(other); }
    operator bool() const noexcept { return mask_.test(position_); }
    bool operator~() const noexcept { return !bool(*this); }
    reference& flip() noexcept { return *this = ~*this; }

  private:
    friend sub_group_mask;

    reference(sub_group_mask& mask, id<1> position) noexcept : mask_(mask), position_(position) {}

    sub_group_mask& mask_;
    id<1> position_;
  };

  /// As wide as a full sub-group; on the host, max_bits.
  sub_group_mask(unsigned long long bits = 0) noexcept
      : size_(__falx_is_device() ? __falx_sub_group_max_size() : max_bits) {
    assign(bits);
  }
  template <class T, std::size_t Count>
  sub_group_mask(const marray<T, Count>& bits) noexcept : sub_group_mask() {
    insert_bits(bits);
  }

  bool test(id<1> position) const noexcept { return (bits_ & bit(position)) != 0; }
  bool operator[](id<1> position) const noexcept { return test(position); }
  reference operator[](id<1> position) noexcept { return {*this, position}; }

  bool all() const noexcept { return count() == size_; }
  bool any() const noexcept { return bits_ != 0; }
  bool none() const noexcept { return bits_ == 0; }
  std::uint32_t count() const noexcept { return __builtin_popcountll(bits_); }
  std::uint32_t size() const noexcept { return size_; }
  id<1> find_low() const noexcept { return any() ? __builtin_ctzll(bits_) : size_; }
  id<1> find_high() const noexcept { return any() ? max_bits - 1 - __builtin_clzll(bits_) : size_; }

  template <class T> void insert_bits(const T& bits, id<1> position = 0) noexcept {
    if constexpr (std::is_integral_v<T>) {
      const word field = left(low_bits(8 * sizeof(T)), position);
      assign((bits_ & ~field) | (left(static_cast<word>(bits), position) & field));
    } else {
      for (std::size_t i = 0; i < T::size(); ++i)
        insert_bits(bits[i], position + i * 8 * sizeof(bits[i]));
    }
  }

  template <class T> void extract_bits(T& bits, id<1> position = 0) const noexcept {
    if constexpr (std::is_integral_v<T>)
      bits = static_cast<T>(right(bits_, position));
    else
      for (std::size_t i = 0; i < T::size(); ++i)
        extract_bits(bits[i], position + i * 8 * sizeof(bits[i]));
  }

  void set() noexcept { assign(~word{}); }
  void set(id<1> position, bool value = true) noexcept {
    assign(value ? bits_ | bit(position) : bits_ & ~bit(position));
  }
  void reset() noexcept { bits_ = 0; }
  void reset(id<1> position) noexcept { set(position, false); }
  void reset_low() noexcept { reset(find_low()); }
  void reset_high() noexcept { reset(find_high()); }
  void flip() noexcept { assign(~bits_); }
  void flip(id<1> position) noexcept { assign(bits_ ^ bit(position)); }

  bool operator==(const sub_group_mask& other) const noexcept { return bits_ == other.bits_; }
  bool operator!=(const sub_group_mask& other) const noexcept { return bits_ != other.bits_; }

#define FALX_MASK_OPERATOR(op, Operand, result)                                                    \
  sub_group_mask& operator op## = (Operand other) noexcept { return assign(result); }              \
  friend sub_group_mask operator op(sub_group_mask mask, Operand other) noexcept {                 \
    return mask op## = other;                                                                      \
  }

  FALX_MASK_OPERATOR(&, const sub_group_mask&, (bits_ & other.bits_))
  FALX_MASK_OPERATOR(|, const sub_group_mask&, (bits_ | other.bits_))
  FALX_MASK_OPERATOR(^, const sub_group_mask&, (bits_ ^ other.bits_))
  FALX_MASK_OPERATOR(<<, std::size_t, left(bits_, other))
  FALX_MASK_OPERATOR(>>, std::size_t, right(bits_, other))

#undef FALX_MASK_OPERATOR

  sub_group_mask operator~() const noexcept { return sub_group_mask(*this).assign(~bits_); }

private:
  friend sycl::detail::builder;

  sub_group_mask(word bits, std::size_t size) noexcept : size_(size) { assign(bits); }

  static word left(word bits, std::size_t by) noexcept { return by < max_bits ? bits << by : 0; }
  static word right(word bits, std::size_t by) noexcept { return by < max_bits ? bits >> by : 0; }
  static word bit(std::size_t position) noexcept { return left(1, position); }
  static word low_bits(std::size_t count) noexcept { return bit(count) - 1; }

  sub_group_mask& assign(word bits) noexcept {
    bits_ = bits & low_bits(size_);
    return *this;
  }

  word bits_ = 0;
  std::uint32_t size_;
};

inline sub_group_mask group_ballot(sycl::sub_group, bool vote = true) noexcept {
  return __falx_ballot(vote);
}

} // namespace sycl::ext::oneapi
