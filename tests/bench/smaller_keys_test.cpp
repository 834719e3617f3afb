#include <gmock/gmock.h>

#include <algorithm>
#include <span>

#include "bench/run/shrink.hpp"

namespace cubscope {
namespace {

using testing::ElementsAre;

KeyList counting(std::size_t count, std::size_t rows = 1) {
  KeyList keys(KeyType::u32, count);
  keys.rows = rows;
  for (std::size_t i = 0; i < count; ++i) {
    keys.array().set_raw(i, i);
  }
  return keys;
}

std::vector<std::uint32_t> items(const KeyList& keys) {
  const std::span all(keys.array().as<std::uint32_t>(), keys.size());
  return {all.begin(), all.end()};
}

bool has(const KeyList& keys, std::uint32_t key) {
  return std::ranges::binary_search(items(keys), key);
}

TEST(SmallerKeys, KeepsJustTheKeysThatMatter) {
  const auto fails = [](const KeyList& keys) {
    return has(keys, 17) && has(keys, 5000) && has(keys, 99'998);
  };
  EXPECT_THAT(items(find_smaller_keys(counting(100'000), fails)), ElementsAre(17, 5000, 99'998));
}

TEST(SmallerKeys, FindsTheLeastSizeInBoundedTime) {
  int tries = 0;
  const auto fails = [&](const KeyList& keys) {
    ++tries;
    return keys.size() > 8832;
  };
  EXPECT_EQ(find_smaller_keys(counting(1'000'000), fails).size(), 8833U);
  EXPECT_LT(tries, 1200);
}

TEST(SmallerKeys, KeepsRowsEqual) {
  const auto fails = [](const KeyList& keys) { return has(keys, 203) && has(keys, 750); };
  const KeyList found = find_smaller_keys(counting(1000, 10), fails);
  EXPECT_EQ(found.rows, 2U);
  EXPECT_THAT(items(found), ElementsAre(203, 250, 703, 750));
}

TEST(SmallerKeys, KeepsOneKey) {
  EXPECT_EQ(find_smaller_keys(counting(9), [](const KeyList&) { return true; }).size(), 1U);
}

}  // namespace
}  // namespace cubscope
