#include "core/key_facts.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace cubscope {
namespace {

using Keys = std::vector<std::uint64_t>;

/// Keys that vary in some window of bits, around a base that is often next to a sign or a zero.
Keys draw_keys(KeyType type, std::mt19937_64& random) {
  const auto below = [&](int limit) {
    return static_cast<int>(random() % static_cast<unsigned>(limit));
  };
  const int width = bit_width(type);
  const std::array bases{std::uint64_t{0}, sign_bit(type), ~std::uint64_t{0},
                         std::uint64_t{random()}};
  const std::uint64_t base = bases.at(random() % bases.size());
  const int begin = below(width);
  const BitRange window{begin, begin + below(width - begin + 1)};
  const bool carries = below(2) == 0;
  Keys keys(1 + (random() % 40));
  for (std::uint64_t& key : keys) {
    const std::uint64_t noise = below(4) == 0 ? 0 : random() & window.mask();
    key = (carries ? base - noise : base ^ noise) & low_bits(width);
  }
  return keys;
}

/// As a stable radix sort would.
Keys sorted_on(BitRange range, KeyType type, Keys keys) {
  std::ranges::stable_sort(
      keys, {}, [&](std::uint64_t key) { return ordered_bits(type, key) & range.mask(); });
  return keys;
}

KeyFacts facts_of(KeyType type, const Keys& keys) {
  KeyFacts facts;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    facts.add(KeyFacts::of(type, keys[i == 0 ? 0 : i - 1], keys[i]));
  }
  return facts;
}

KeyBounds bounds_of(KeyType type, const Keys& keys) {
  KeyBounds bounds{keys.front(), keys.front()};
  for (const std::uint64_t key : keys) {
    bounds.widen(type, key);
  }
  return bounds;
}

TEST(KeyFacts, NeighboursShowEveryBitThatVaries) {
  const KeyFacts facts = facts_of(KeyType::u32, {0x101, 0x103, 0x103, 0x181});
  EXPECT_EQ(facts.varying, 0x82);
  EXPECT_EQ(facts.magnitude, 0x183);
  EXPECT_EQ(facts.marks, KeyFacts::rise);
}

TEST(KeyFacts, SignsZerosAndNansAreMarked) {
  const KeyFacts integers = facts_of(KeyType::i16, {5, 0xff80});
  EXPECT_EQ(integers.magnitude, 0x7f);
  EXPECT_EQ(integers.marks, KeyFacts::fall);
  EXPECT_EQ(facts_of(KeyType::f32, {0x80000000, 0}).marks, KeyFacts::zero | KeyFacts::minus_zero);
  EXPECT_EQ(facts_of(KeyType::f32, {0, 0}).marks, KeyFacts::zero);
  EXPECT_TRUE(facts_of(KeyType::f32, {0x7fc00000}).has(KeyFacts::nan));
}

TEST(KeyFacts, SortingOnTheirRangeIsSortingOnAllBits) {
  std::mt19937_64 random(6);
  for (std::size_t trial = 0; trial < 12'000; ++trial) {
    const auto type = static_cast<KeyType>(trial % EnumNames<KeyType>::values.size());
    const Keys keys = draw_keys(type, random);
    const Keys right = sorted_on({0, bit_width(type)}, type, keys);
    const KeyBounds bounds = bounds_of(type, keys);
    ASSERT_EQ(sorted_on(tight_range(facts_of(type, keys).varying), type, keys), right)
        << name_of(type);
    ASSERT_EQ(sorted_on(tight_range(KeyFacts::within(type, bounds).varying), type, keys), right);
    ASSERT_EQ(ordered_bits(type, bounds.min), ordered_bits(type, right.front()));
    ASSERT_EQ(ordered_bits(type, bounds.max), ordered_bits(type, right.back()));
  }
}

TEST(KeyFacts, OneBitFewerAtTheTopIsWrong) {
  const Keys keys{16, 15, 30, 1};
  const BitRange range = tight_range(facts_of(KeyType::u32, keys).varying);
  EXPECT_EQ(to_string(range), "[0, 5)");
  EXPECT_NE(sorted_on({0, range.end - 1}, KeyType::u32, keys),
            sorted_on(range, KeyType::u32, keys));
}

TEST(KeyFacts, AFloatingZeroRulesOutADescendingSortOnFewerBits) {
  EXPECT_TRUE(
      facts_of(KeyType::f32, {raw_bits(0.0F), raw_bits(0.5F)}).needs_more_to_descend(KeyType::f32));
  EXPECT_FALSE(facts_of(KeyType::f32, {raw_bits(0.25F), raw_bits(0.5F)})
                   .needs_more_to_descend(KeyType::f32));
  EXPECT_FALSE(facts_of(KeyType::u32, {0, 5}).needs_more_to_descend(KeyType::u32));
}

}  // namespace
}  // namespace cubscope
