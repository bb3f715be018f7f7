// The format of embedded images.
#include "image/image.hpp"
#include "support/error.hpp"

#include <gtest/gtest.h>
#include <xxhash.h>

#include <cstring>
#include <random>

namespace falx::image {
namespace {

using byte_list = std::vector<std::byte>;

constexpr std::size_t version_at = 4;
constexpr std::size_t digest_at = 8;
constexpr std::size_t records_at = 24;

contents sample() {
  static constexpr std::byte code[]{std::byte{1}, std::byte{2}, std::byte{3}};
  return {.kind = kind::nd_range,
          .dimensions = 2,
          .name = "name",
          .id_name = "id",
          .display_name = "app.cpp:3",
          .closure_size = 32,
          .closure_alignment = 8,
          .fields = {{field_kind::pointer, 0, 8, 0}, {field_kind::buffer_slot, 16, 16, 1}},
          .captures = {{0, 8}, {8, 24}},
          .features = uses_fp64,
          .required_local_size = {8, 4, 1},
          .symbols = {{symbol_kind::specialization_id, "constant", 4}},
          .bitcode = code};
}

/// Makes the checksum right again, so that the parser behind it is reached.
byte_list sealed(byte_list bytes) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest,
                           XXH3_128bits(bytes.data() + records_at, bytes.size() - records_at));
  std::memcpy(&bytes[digest_at], &digest, sizeof digest);
  return bytes;
}

byte_list with_empty_record(std::uint32_t tag) {
  byte_list bytes = encode(sample());
  const std::uint32_t record[]{tag, 0};
  const auto added = std::as_bytes(std::span{record});
  bytes.insert(bytes.end(), added.begin(), added.end());
  return sealed(bytes);
}

std::string refusal_of(std::span<const std::byte> bytes) {
  try {
    decode(bytes);
    return {};
  } catch (const error& failure) {
    return failure.what();
  }
}

TEST(image, decodes_what_was_encoded) {
  const byte_list bytes = encode(sample());
  const contents read = decode(bytes);
  EXPECT_EQ(read.display_name, "app.cpp:3");
  EXPECT_EQ(read.captures.at(1).size, 24U);
  EXPECT_EQ(encode(read), bytes);
}

TEST(image, of_a_newer_release_is_read_only_if_its_additions_are_optional) {
  EXPECT_EQ(refusal_of(with_empty_record(0x8000'0063)), "");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "newer release", refusal_of(with_empty_record(0x63)));
  byte_list bytes = encode(sample());
  bytes[version_at] = std::byte{2};
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "newer release", refusal_of(bytes));
}

TEST(image, is_refused_when_cut_or_altered_anywhere) {
  byte_list bytes = encode(sample());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_NE(refusal_of(std::span{bytes}.first(at)), "") << at;
    bytes[at] ^= std::byte{1};
    EXPECT_NE(refusal_of(bytes), "") << at;
    bytes[at] ^= std::byte{1};
  }
}

TEST(image, never_leads_outside_its_closure_whatever_its_bytes) {
  const byte_list original = encode(sample());
  std::mt19937 random{1};
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    byte_list bytes = original;
    for (auto changes = 1 + random() % 3; changes > 0; --changes)
      bytes[records_at + random() % (bytes.size() - records_at)] = std::byte(random());
    bytes = sealed(bytes);
    if (!refusal_of(bytes).empty()) continue;
    ++accepted;
    const contents read = decode(bytes);
    for (const field& leaf : read.fields)
      ASSERT_LE(std::uint64_t{leaf.offset} + leaf.size, read.closure_size);
    for (const capture& place : read.captures)
      ASSERT_LE(std::uint64_t{place.offset} + place.size, read.closure_size);
  }
  EXPECT_GT(accepted, 0);
}

} // namespace
} // namespace falx::image
