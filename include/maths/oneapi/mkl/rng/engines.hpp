// The generators of random numbers. Each gives one sequence for a seed, on every device, and can
// skip ahead in it.
#pragma once

#include <oneapi/mkl/types.hpp>

#include <initializer_list>

namespace falx::maths {

using words64 = std::initializer_list<std::uint64_t>;

inline std::uint64_t word_at(words64 list, std::size_t index, std::uint64_t otherwise) {
  return index < list.size() ? list.begin()[index] : otherwise;
}

/// `base` combined with itself `count` times, starting from `result`.
template <class T, class Combine>
T repeated(T result, T base, std::uint64_t count, const Combine& combine) {
  for (; count != 0; count /= 2, base = combine(base, base))
    if (count % 2 != 0) result = combine(base, result);
  return result;
}

// A generator has next(), a word below its `modulus`, and skip().

/// Salmon, Moraes, Dror and Shaw's Philox4x32, of ten rounds.
class philox {
public:
  static constexpr std::uint64_t default_seed = 0;
  static constexpr std::uint64_t modulus = 1ULL << 32;

  /// The key, then the halves of the counter.
  explicit philox(words64 seed)
      : key_(word_at(seed, 0, 0)), low_(word_at(seed, 1, 0)), high_(word_at(seed, 2, 0)) {
    refill();
  }

  std::uint32_t next() {
    const std::uint32_t word = used_ == 0   ? words_[0]
                               : used_ == 1 ? words_[1]
                               : used_ == 2 ? words_[2]
                                            : words_[3];
    skip(1);
    return word;
  }

  void skip(std::uint64_t count, std::uint64_t high = 0) {
    const std::uint64_t blocks = (count / 4 | high << 62) + (used_ + count % 4) / 4;
    used_ = (used_ + count) % 4;
    if (blocks == 0 && high == 0) return;
    low_ += blocks;
    high_ += high / 4 + (low_ < blocks);
    refill();
  }

private:
  void refill() {
    std::uint32_t a = low_, b = low_ >> 32, c = high_, d = high_ >> 32;
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{a} * 0xD251'1F53;
      const std::uint64_t second = std::uint64_t{c} * 0xCD9E'8D57;
      a = second >> 32 ^ b ^ (std::uint32_t(key_) + round * 0x9E37'79B9);
      c = first >> 32 ^ d ^ (std::uint32_t(key_ >> 32) + round * 0xBB67'AE85);
      b = second;
      d = first;
    }
    words_[0] = a, words_[1] = b, words_[2] = c, words_[3] = d;
  }

  std::uint64_t key_;
  std::uint64_t low_;
  std::uint64_t high_;
  std::uint32_t words_[4];
  std::uint32_t used_ = 0;
};

/// L'Ecuyer's MRG32k3a: the difference of two recurrences of order three.
class combined_recursive {
public:
  static constexpr std::uint64_t default_seed = 1;
  static constexpr std::uint64_t modulus = 4'294'967'087;

  explicit combined_recursive(words64 seed) {
    for (int part = 0; part < 2; ++part) {
      std::uint32_t* const x = state_[part];
      for (int i = 0; i < 3; ++i) x[i] = word_at(seed, 3 * part + i, 1) % moduli[part];
      if ((x[0] | x[1] | x[2]) == 0) x[0] = 1;
    }
  }

  std::uint32_t next() {
    advance(0, step_of(0));
    advance(1, step_of(1));
    return (state_[0][2] + modulus - state_[1][2]) % modulus;
  }

  void skip(std::uint64_t count, std::uint64_t high = 0) {
    for (int part = 0; part < 2; ++part) {
      const auto times = [part](const matrix& a, const matrix& b) {
        matrix product{};
        for (int i = 0; i < 9; ++i)
          product.at[i] =
              dot(part, a.at + i / 3 * 3, b.at[i % 3], b.at[3 + i % 3], b.at[6 + i % 3]);
        return product;
      };
      matrix far = step_of(part);
      for (int doubling = 0; high != 0 && doubling < 64; ++doubling) far = times(far, far);
      advance(part,
              repeated(repeated(matrix{{1, 0, 0, 0, 1, 0, 0, 0, 1}}, step_of(part), count, times),
                       far, high, times));
    }
  }

private:
  struct matrix {
    std::uint32_t at[9];
  };
  static constexpr std::uint32_t moduli[] = {modulus, 4'294'944'443};

  static matrix step_of(int part) {
    if (part == 0) return {{0, 1, 0, 0, 0, 1, moduli[0] - 810'728, 1'403'580, 0}};
    return {{0, 1, 0, 0, 0, 1, moduli[1] - 1'370'589, 0, 527'612}};
  }
  static std::uint32_t dot(int part, const std::uint32_t* row, std::uint64_t a, std::uint64_t b,
                           std::uint64_t c) {
    const std::uint64_t m = moduli[part];
    return (row[0] * a % m + row[1] * b % m + row[2] * c % m) % m;
  }
  void advance(int part, const matrix& by) {
    std::uint32_t* const x = state_[part];
    const std::uint32_t a = x[0], b = x[1], c = x[2];
    for (std::size_t i = 0; i < 3; ++i) x[i] = dot(part, by.at + 3 * i, a, b, c);
  }

  std::uint32_t state_[2][3];
};

/// Multiplies its state by `Factor`. A word is the state's highest 32 bits.
template <std::uint64_t Factor, std::uint64_t Modulus> class congruential {
  static constexpr int dropped = Modulus > 1ULL << 32 ? 27 : 0;

public:
  static constexpr std::uint64_t default_seed = 1;
  static constexpr std::uint64_t modulus = Modulus >> dropped;

  explicit congruential(words64 seed) : state_(word_at(seed, 0, 1) % Modulus) {
    state_ += state_ == 0;
  }

  std::uint32_t next() { return (state_ = times(state_, Factor)) >> dropped; }
  void skip(std::uint64_t count, std::uint64_t high = 0) {
    const std::uint64_t far =
        times(repeated<std::uint64_t>(1, Factor, ~std::uint64_t{0}, times), Factor);
    state_ = repeated(repeated(state_, Factor, count, times), far, high, times);
  }

private:
  static constexpr auto times = [](std::uint64_t a, std::uint64_t b) { return a * b % Modulus; };

  std::uint64_t state_;
};

using congruential_31 = congruential<1'132'489'760, (1ULL << 31) - 1>;
using congruential_59 = congruential<302'875'106'592'253, 1ULL << 59>;

} // namespace falx::maths
