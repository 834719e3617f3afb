#include "validators/sums.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "core/declined.hpp"
#include "tests/support/on_both.hpp"
#include "validators/folds.hpp"

namespace cubscope {
namespace {

constexpr Summation in_tiles{.items_per_link = 1024};

std::vector<float> random_floats(std::size_t size) {
  std::mt19937 random(5);
  std::vector<float> items(size);
  for (float& item : items) {
    item = 0.5F + (static_cast<float>(random() % 1000) / 2000);
  }
  return items;
}

using Sums = OnBoth;
CUBSCOPE_ON_BOTH(Sums);

TEST_P(Sums, OfIntegersWrapAndMustBeExact) {
  const Array input = upload("input", Words{0xFFFFFFFF, 2, 3});
  EXPECT_THAT(check_sum(executor(), input, upload("sum", Words{4}), {}), IsEmpty());
  EXPECT_THAT(check_sum(executor(), input, upload("sum", Words{5}), {}),
              ElementsAre(breaks(Rule::value, "sum[0] = 5, but the sum is 4")));
}

TEST_P(Sums, OfNothingAreZero) {
  const Array input = upload<float>("input", {});
  EXPECT_THAT(check_sum(executor(), input, upload<float>("sum", {0}), {}), IsEmpty());
  EXPECT_THAT(check_sum(executor(), input, upload<float>("sum", {1e-30F}), {}),
              ElementsAre(breaks(Rule::value, "the sum is 0")));
}

TEST_P(Sums, OfFloatsMayRoundButNotDropAnItemOrBeNan) {
  const std::vector<float> items = random_floats(10'000);
  const Array input = upload("input", items);
  const auto check = [&](float sum) {
    return check_sum(executor(), input, upload<float>("sum", {sum}), in_tiles);
  };
  const float rounded = std::accumulate(items.begin(), items.end(), 0.0F);
  EXPECT_THAT(check(rounded), IsEmpty());
  EXPECT_THAT(check(rounded - items.back()), ElementsAre(breaks(Rule::value, "to within")));
  EXPECT_THAT(check(NAN), ElementsAre(breaks(Rule::value, "nan")));
}

TEST_P(Sums, NearTheLargestDoubleAreStillJudged) {
  const Array input = upload<double>("input", {1.5e308, 1});
  EXPECT_THAT(check_sum(executor(), input, upload<double>("sum", {1.5e308}), {}), IsEmpty());
  EXPECT_THAT(check_sum(executor(), input, upload<double>("sum", {7}), {}),
              ElementsAre(breaks(Rule::value, "sum[0] = 7")));
}

TEST_P(Sums, OfIntegersInA16BitFloatMayOnlyRound) {
  const auto judge = [&](std::int32_t item, std::uint16_t half) {
    Array output = upload<std::uint16_t>("sum", {half});
    output.type = KeyType::f16;
    const Arithmetic sum{.accumulator = KeyType::i32,
                         .items = upload<std::int32_t>("input", {item, 1})};
    const Defects defects = judge_arithmetic(executor(), sum, output);
    return std::pair(defects.wrong.count, defects.overflowed.count);
  };
  constexpr std::uint16_t half_4096 = 0x6C00;
  constexpr std::uint16_t half_infinity = 0x7C00;
  EXPECT_THAT(judge(4096, half_4096), testing::Pair(0, 0));
  EXPECT_THAT(judge(4200, half_4096), testing::Pair(1, 0));
  EXPECT_THAT(judge(4096, half_infinity), testing::Pair(1, 0));
  EXPECT_THAT(judge(70'000, half_infinity), testing::Pair(0, 1));
}

TEST_P(Sums, RoundOnlyOnceToACoarserOutput) {
  const auto passes = [&](std::uint16_t bfloat) {
    Array output = upload<std::uint16_t>("sum", {bfloat});
    output.type = KeyType::bf16;
    const Arithmetic sum{.accumulator = KeyType::f32, .items = upload<float>("input", {1, 1.001F})};
    const Defects defects = judge_arithmetic(executor(), sum, output);
    return defects.wrong.count + defects.doubtful.count == 0;
  };
  constexpr std::uint16_t bfloat_2 = 0x4000;
  EXPECT_TRUE(passes(bfloat_2));
  EXPECT_FALSE(passes(bfloat_2 + 3));
  EXPECT_FALSE(passes(0));
}

using PrefixSums = OnBoth;
CUBSCOPE_ON_BOTH(PrefixSums);

TEST_P(PrefixSums, OfIntegersFindOneWrongItemAnywhere) {
  const std::vector<std::int64_t> items(5000, -3);
  for (const std::size_t i : {0U, 1024U, 4999U}) {
    std::vector<std::int64_t> sums(items.size());
    std::exclusive_scan(items.begin(), items.end(), sums.begin(), std::int64_t{0});
    const Array input = upload("input", items);
    ASSERT_THAT(check_exclusive_sums(executor(), input, upload("out", sums), {}), IsEmpty());

    const std::int64_t right = sums[i]++;
    EXPECT_THAT(check_exclusive_sums(executor(), input, upload("out", sums), {}),
                ElementsAre(breaks(Rule::value, concat("out[", i, "] = ", right + 1,
                                                       ", but the sum is ", right))));
  }
}

TEST_P(PrefixSums, OfFloatsFindOneWrongItemAnywhere) {
  const std::vector<float> items = random_floats(5000);
  for (const std::size_t i : {0U, 1024U, 4999U}) {
    std::vector<float> sums(items.size());
    std::exclusive_scan(items.begin(), items.end(), sums.begin(), 0.0F);
    const Array input = upload("input", items);
    ASSERT_THAT(check_exclusive_sums(executor(), input, upload("out", sums), in_tiles), IsEmpty());

    sums[i] += items[i];
    EXPECT_THAT(check_exclusive_sums(executor(), input, upload("out", sums), in_tiles),
                ElementsAre(breaks(Rule::value, concat("out[", i, "]"))));
  }
}

TEST_P(PrefixSums, ThatOverflowAreNeitherRightNorWrong) {
  const auto check = [&](const std::vector<float>& items, const std::vector<float>& sums) {
    return check_exclusive_sums(executor(), upload("input", items), upload("out", sums), {});
  };
  EXPECT_THROW(check({3e38F, 3e38F, 1}, {0, 3e38F, INFINITY}), Declined);
  EXPECT_THROW(check({1, NAN, 1}, {0, 1, NAN}), Declined);
  EXPECT_THAT(check({3e38F, 3e38F, 1}, {0, INFINITY, INFINITY}),
              ElementsAre(breaks(Rule::value, "out[1] = inf")));
  EXPECT_THAT(check({1, NAN, 1}, {0, 2, NAN}), ElementsAre(breaks(Rule::value, "out[1] = 2")));
}

class SegmentSums : public OnBoth {
 protected:
  Segments segments(const std::vector<std::uint64_t>& bounds) {
    const auto* list = upload("bounds", bounds).as<std::uint64_t>();
    return {list, list, bounds.size() - 1, bounds.back()};
  }
};
CUBSCOPE_ON_BOTH(SegmentSums);

TEST_P(SegmentSums, OfASmallSegmentAreNotExcusedByALargeNeighbour) {
  const Array input = upload<float>("input", {1e9F, 1e9F, 1, 2});
  const auto check = [&](const std::vector<float>& sums) {
    return check_segment_sums(executor(), input, segments({0, 2, 2, 4}), upload("sums", sums),
                              in_tiles);
  };
  EXPECT_THAT(check({std::nextafter(2e9F, 0.0F), 0, 3}), IsEmpty());
  EXPECT_THAT(check({2e9F, 0, 3.001F}), ElementsAre(breaks(Rule::value, "sums[2]")));
  EXPECT_THAT(check({2e9F, 1e-30F, 3}), ElementsAre(breaks(Rule::value, "sums[1]")));
}

TEST_P(SegmentSums, MustStartAgainWithEachSegment) {
  const Array input = upload("input", Words{1, 2, 3, 4});
  const auto check = [&](const Words& sums) {
    return check_inclusive_sums(executor(), input, segments({0, 2, 4}), upload("sums", sums), {});
  };
  EXPECT_THAT(check({1, 3, 3, 7}), IsEmpty());
  EXPECT_THAT(check({1, 3, 6, 10}),
              ElementsAre(breaks(Rule::value, "sums[2] = 6, but the sum is 3")));
}

}  // namespace
}  // namespace cubscope
