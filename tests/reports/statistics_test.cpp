#include "reports/model/statistics.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

namespace cubscope {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;

TEST(Median, OfOddAndEvenCounts) {
  EXPECT_EQ(median({9, 1, 2}), 2);
  EXPECT_EQ(median({9, 1, 2, 4}), 3);
}

TEST(MedianInterval, TakesTheBinomialRanks) {
  std::vector<double> ranks(100);
  std::iota(ranks.rbegin(), ranks.rend(), 1);
  EXPECT_THAT(median_interval(ranks), FieldsAre(40, 61, DoubleNear(0.9648, 1e-4)));
}

TEST(MedianInterval, OfFewSamplesStatesItsLowerConfidence) {
  EXPECT_THAT(median_interval({3, 1, 2}), FieldsAre(1, 3, DoubleNear(0.75, 1e-9)));
}

TEST(MedianInterval, CoversTheTrueMedianOfSkewedTimes) {
  std::mt19937 random(7);
  std::exponential_distribution<double> skewed;
  int covered = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> samples(30);
    std::ranges::generate(samples, [&] { return skewed(random); });
    const Interval interval = median_interval(samples);
    covered += interval.low <= std::numbers::ln2 && std::numbers::ln2 <= interval.high ? 1 : 0;
  }
  EXPECT_NEAR(covered / 2000.0, 0.957, 0.015);
}

}  // namespace
}  // namespace cubscope
