#include "core/bit_advice.hpp"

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

BitAdvice advise(KeyType type, const Keys& keys) {
  BitAdvice advice(type, keys.front());
  for (const std::uint64_t key : keys) {
    advice.add(key);
  }
  return advice;
}

TEST(BitAdvice, SortingOnItsRangeIsSortingOnAllBits) {
  std::mt19937_64 random(6);
  for (std::size_t trial = 0; trial < 12'000; ++trial) {
    const auto type = static_cast<KeyType>(trial % EnumNames<KeyType>::values.size());
    const Keys keys = draw_keys(type, random);
    const Keys right = sorted_on({0, bit_width(type)}, type, keys);
    const BitAdvice advice = advise(type, keys);
    ASSERT_EQ(sorted_on(advice.range(), type, keys), right) << name_of(type);
    ASSERT_EQ(sorted_on(BitAdvice::between(type, advice.min(), advice.max()).range(), type, keys),
              right);
    ASSERT_EQ(ordered_bits(type, advice.min()), ordered_bits(type, right.front()));
    ASSERT_EQ(ordered_bits(type, advice.max()), ordered_bits(type, right.back()));
  }
}

TEST(BitAdvice, OneBitFewerAtTheTopIsWrong) {
  const Keys keys{16, 15, 30, 1};
  const BitRange range = advise(KeyType::u32, keys).range();
  EXPECT_EQ(to_string(range), "[0, 5)");
  EXPECT_NE(sorted_on({0, range.end - 1}, KeyType::u32, keys),
            sorted_on(range, KeyType::u32, keys));
}

TEST(BitAdvice, AFloatingZeroRulesOutADescendingSortOnFewerBits) {
  EXPECT_TRUE(advise(KeyType::f32, {raw_bits(0.0F), raw_bits(0.5F)}).is_for_ascending_only());
  EXPECT_FALSE(advise(KeyType::f32, {raw_bits(0.25F), raw_bits(0.5F)}).is_for_ascending_only());
  EXPECT_FALSE(advise(KeyType::u32, {0, 5}).is_for_ascending_only());
}

}  // namespace
}  // namespace cubscope
