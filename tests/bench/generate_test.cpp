#include "bench/data/generate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "bench/data/workspace.hpp"
#include "tests/support/on_both.hpp"
#include "validators/bit_coverage.hpp"
#include "validators/contents.hpp"
#include "validators/order.hpp"

namespace cubscope {
namespace {

constexpr std::size_t size = 100'000;

template <class Enum>
std::vector<Enum> every() {
  std::vector<Enum> values;
  values.reserve(EnumNames<Enum>::values.size());
  for (std::size_t i = 0; i < EnumNames<Enum>::values.size(); ++i) {
    values.push_back(static_cast<Enum>(i));
  }
  return values;
}

class Generate : public OnBoth {
 protected:
  Array make(KeyType type, Distribution distribution, std::size_t row_length = 0) {
    const Array array = allocate("input", type, size);
    generate(executor(), array, distribution, 1, row_length);
    return array;
  }

  template <class T>
  std::vector<T> items(Distribution distribution) {
    return download<T>(make(key_type_of<T>(), distribution));
  }
};
CUBSCOPE_ON_BOTH(Generate);

double mean_of(const auto& items, auto term) {
  double sum = 0;
  for (const auto item : items) {
    sum += static_cast<double>(term(item));
  }
  return sum / static_cast<double>(items.size());
}

TEST_P(Generate, GivesTheHostsBitsForEveryTypeAndDistribution) {
  for (const KeyType type : every<KeyType>()) {
    for (const Distribution distribution : every<Distribution>()) {
      std::vector<std::uint8_t> on_host(size * byte_width(type));
      generate(Executor::host(), {"", type, on_host.data(), size}, distribution, 1, 999);
      EXPECT_TRUE(download<std::uint8_t>(make(type, distribution, 999)) == on_host)
          << name_of(type) << ' ' << name_of(distribution);
    }
  }
}

TEST_P(Generate, DependsOnTheSeedAndTheInputsName) {
  const auto digest = [](std::uint64_t seed, const char* name) {
    Workspace workspace(executor(), seed);
    return checksum(executor(), workspace.input(name, KeyType::u32, 100, Distribution::uniform));
  };
  EXPECT_EQ(digest(1, "keys"), digest(1, "keys"));
  EXPECT_NE(digest(1, "keys"), digest(2, "keys"));
  EXPECT_NE(digest(1, "keys"), digest(1, "flags"));
}

TEST_P(Generate, Uniform) {
  const auto ones = [](std::uint64_t word) { return std::popcount(word); };
  EXPECT_NEAR(mean_of(items<std::uint64_t>(Distribution::uniform), ones), 32, 0.1);
  const std::vector<float> floats = items<float>(Distribution::uniform);
  EXPECT_THAT(floats, testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(1))));
  EXPECT_NEAR(mean_of(floats, std::identity{}), 0.5, 0.01);
}

TEST_P(Generate, Normal) {
  const std::vector<double> samples = items<double>(Distribution::normal);
  EXPECT_NEAR(mean_of(samples, std::identity{}), 0, 0.02);
  EXPECT_NEAR(mean_of(samples, [](double x) { return x * x; }), 1, 0.02);
  EXPECT_NEAR(mean_of(samples, [](double x) { return std::abs(x) > 2; }), 0.0455, 0.003);
  EXPECT_NEAR(mean_of(items<std::uint8_t>(Distribution::normal), std::identity{}), 127.5, 0.5);
}

TEST_P(Generate, RampsAreOrderedInEachRowForEveryType) {
  for (const KeyType type : every<KeyType>()) {
    const Array up = make(type, Distribution::ascending, 1000);
    const Array down = make(type, Distribution::descending, 1000);
    EXPECT_THAT(check_order(executor(), up, {.segment_length = 1000}), IsEmpty());
    EXPECT_THAT(check_order(executor(), down, {.descending = true, .segment_length = 1000}),
                IsEmpty());
    EXPECT_NE(survey_keys(executor(), up).varying, 0) << name_of(type);
  }
}

TEST_P(Generate, EqualSmallAndNarrowVaryInTheirBitsOnly) {
  EXPECT_EQ(survey_keys(executor(), make(KeyType::f32, Distribution::equal)).varying, 0);
  EXPECT_EQ(survey_keys(executor(), make(KeyType::f32, Distribution::narrow)).varying, 0xFFF);
  EXPECT_EQ(survey_keys(executor(), make(KeyType::u64, Distribution::narrow)).varying, 0xFFF);
  const std::vector<float> small = items<float>(Distribution::small);
  const std::set<float> distinct(small.begin(), small.end());
  EXPECT_EQ(distinct.size(), 30);
  EXPECT_EQ(*distinct.begin(), 1);
  EXPECT_EQ(*distinct.rbegin(), 30);
}

TEST_P(Generate, EntropySetsAnEighthOfTheBits) {
  const auto ones = [](std::uint32_t word) { return std::popcount(word); };
  EXPECT_NEAR(mean_of(items<std::uint32_t>(Distribution::entropy), ones), 4, 0.05);
}

TEST_P(Generate, TimestampsSpanAYearOfSecondsOrADayOfNanoseconds) {
  const auto [first, last] = std::ranges::minmax(items<std::uint32_t>(Distribution::timestamps));
  EXPECT_GE(first, 1'672'531'200);
  EXPECT_NEAR((last - first) / 86'400.0, 365, 1);
  const auto [early, late] = std::ranges::minmax(items<std::uint64_t>(Distribution::timestamps));
  EXPECT_EQ(early / 86'400'000'000'000, 1'672'531'200 / 86'400);
  EXPECT_NEAR(static_cast<double>(late - early) / 1e9, 86'400, 100);
}

TEST_P(Generate, TileDepthHasATileAboveAPositiveFloat) {
  std::set<std::uint64_t> tiles;
  for (const std::uint64_t key : items<std::uint64_t>(Distribution::tile_depth)) {
    tiles.insert(key >> 32);
    ASSERT_NEAR(std::bit_cast<float>(static_cast<std::uint32_t>(key)), 55.05, 54.95);
  }
  EXPECT_GT(tiles.size(), 4000);
  EXPECT_LT(*tiles.rbegin(), 8160);
}

TEST_P(Generate, ZipfFallsWithTheRank) {
  const Words ranks = items<std::uint32_t>(Distribution::zipf);
  const auto share = [&](std::uint32_t rank) {
    return mean_of(ranks, [=](std::uint32_t item) { return item == rank; });
  };
  EXPECT_NEAR(share(1) / share(2), 2, 0.15);
  EXPECT_NEAR(share(1) / share(5), 5, 0.5);
}

TEST_P(Generate, SpecialHasEveryClassOfFloatInBothSigns) {
  std::set<std::pair<int, bool>> kinds;
  for (const float item : items<float>(Distribution::special)) {
    kinds.emplace(std::fpclassify(item), std::signbit(item));
  }
  EXPECT_EQ(kinds.size(), 10);
}

}  // namespace
}  // namespace cubscope
