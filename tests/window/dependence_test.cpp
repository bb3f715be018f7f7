#include "footprint/dependence.hpp"
#include "footprint/footprint.hpp"

#include <gtest/gtest.h>

namespace falx {
namespace {

using form = offsets::form;

/// Groups of 8 by 4, in a grid of 10 by 3.
constexpr per_id counts{8, 4, 1, 10, 3, 1};
/// Of floats in rows of 80.
constexpr per_id by_rows{4, 320, 0, 32, 1280, 0};

placed_touch touch(bool writes, std::int64_t start, std::int64_t bytes, const per_id& steps) {
  return {1, writes, reach{{start, start + bytes - 1}, steps, counts}};
}

dependence between(const placed_touch& one, const placed_touch& other) {
  return dependence_between({&one, 1}, {&other, 1}, counts);
}

TEST(dependence, follows_from_steps_and_distances) {
  const placed_touch written = touch(true, 0, 4, by_rows);
  EXPECT_EQ(between(written, touch(false, 0, 4, by_rows)), dependence::own_item);
  EXPECT_EQ(between(written, touch(false, 2, 2, by_rows)), dependence::own_item);
  EXPECT_EQ(between(written, touch(false, 2, 4, by_rows)), dependence::any);
  EXPECT_EQ(between(written, touch(false, 320, 4, by_rows)), dependence::any);
  EXPECT_EQ(between(written, touch(false, 3840, 4, by_rows)), dependence::none);
  EXPECT_EQ(between(written, touch(false, 3836, 4, by_rows)), dependence::any);
  EXPECT_EQ(between(written, touch(false, 0, 4, {})), dependence::any);
  EXPECT_EQ(between(touch(false, 0, 4, by_rows), touch(false, 0, 4, {})), dependence::none);
}

TEST(dependence, stays_in_a_group_whose_items_swap_places) {
  const placed_touch written = touch(true, 0, 4, {4, 32, 0, 128, 1280, 0});
  EXPECT_EQ(between(written, touch(false, 124, 4, {-4, -32, 0, 128, 1280, 0})),
            dependence::own_group);
  EXPECT_EQ(between(written, touch(false, 128, 4, {-4, -32, 0, 128, 1280, 0})), dependence::any);
}

TEST(dependence, without_bounds_only_other_allocations_are_apart) {
  const placed_touch written = touch(true, 0, 4, by_rows);
  EXPECT_EQ(between(written, {2, false, std::nullopt}), dependence::none);
  EXPECT_EQ(between(written, {1, false, std::nullopt}), dependence::any);
  EXPECT_EQ(between(written, {0, false, std::nullopt}), dependence::any);
}

TEST(offsets, lose_their_steps_where_an_index_wraps) {
  const offsets index{form::sum, 0, 0, {{form::global_id, 0}, {form::field, 0, 4}}};
  const offsets cut{form::as_unsigned, 8, 0, {index}};
  const auto with_field = [&](std::int64_t value) {
    return cut.evaluate(
        [&](const offsets& leaf) { return leaf.kind == form::field ? value : 100; });
  };
  EXPECT_EQ(with_field(156)->steps[0], 1);
  EXPECT_EQ(with_field(157)->steps[0], 0);
  EXPECT_EQ(with_field(157)->whole()->high, 255);
}

TEST(footprint, survives_encoding_but_not_truncation) {
  const offsets bytes{form::product, 0, 0, {{form::field, 16, 4}, {form::group_id, 1}}};
  const std::vector<std::byte> encoded = footprint{true, false, {{8, true, bytes}}}.encode();
  const footprint read = footprint::decode(encoded);
  ASSERT_TRUE(read.is_complete);
  EXPECT_EQ(read.touches.at(0).bytes->text(), "closure[16:4] * group_id1");
  EXPECT_EQ(read.deciding_fields().size(), 2);
  EXPECT_FALSE(footprint::decode(std::span(encoded).first(encoded.size() - 1)).is_complete);
}

} // namespace
} // namespace falx
