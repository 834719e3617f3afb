#include "reports/trends/ratio.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace cubscope {
namespace {

std::vector<Round> rounds(const std::vector<double>& medians, bool ordered = false) {
  std::vector<Round> result;
  for (const double median : medians) {
    const int order = static_cast<int>(result.size());
    result.push_back({.median = median, .order = ordered ? std::optional(order) : std::nullopt});
  }
  return result;
}

/// The other configurations have one round a side, and so say nothing of the spread.
TimeRatio judged(const std::vector<double>& base, const std::vector<double>& latest,
                 std::size_t configurations = 1, bool ordered = false) {
  std::vector<Contest> contests(configurations, {rounds({1}), rounds({1})});
  contests.front() = {rounds(base, ordered), rounds(latest, ordered)};
  return compare_rounds(contests).front();
}

TEST(Ratio, TheIntervalIsStudentsOnTheMediansOfLogarithms) {
  // The bounds are from the closed form of the t distribution with four degrees of freedom.
  const TimeRatio result = judged({100, 101, 99, 100.5, 99.5}, {104, 106, 103, 107}, 40);
  EXPECT_NEAR(result.ratio(), 1.05, 1e-6);
  EXPECT_NEAR(result.interval.value_or(Interval{}).low, 0.958449, 1e-6);
  EXPECT_NEAR(result.interval.value_or(Interval{}).high, 1.150296, 1e-6);
}

TEST(Ratio, AChangeMustPassTheIntervalTheThresholdAndTheFloor) {
  EXPECT_EQ(judged({100, 100.1, 99.9}, {103, 103.1, 102.9}).speed, Speed::slower);
  EXPECT_EQ(judged({100, 100.1, 99.9}, {97, 97.1, 96.9}).speed, Speed::faster);
  EXPECT_EQ(judged({100, 110, 90}, {103, 113, 93}).speed, Speed::inconclusive);
  EXPECT_EQ(judged({100, 100.1, 99.9}, {101, 101.1, 100.9}).speed, Speed::same);
  EXPECT_EQ(judged({5, 5.01, 4.99}, {5.3, 5.31, 5.29}).speed, Speed::same);
  EXPECT_EQ(judged({5, 5.01, 4.99}, {5.7, 5.71, 5.69}).speed, Speed::slower);
}

TEST(Ratio, MoreConfigurationsAskForMoreEvidence) {
  const std::vector<double> base{100, 101, 99, 100.5, 99.5};
  const std::vector<double> latest{103, 104, 102, 103.5, 102.5};
  EXPECT_EQ(judged(base, latest, 1).speed, Speed::slower);
  EXPECT_EQ(judged(base, latest, 5000).speed, Speed::inconclusive);
}

TEST(Ratio, SingleRoundsAreHeldToTheAllowance) {
  EXPECT_EQ(judged({100}, {101}).speed, Speed::same);
  EXPECT_EQ(judged({100}, {104}).speed, Speed::inconclusive);
  EXPECT_EQ(judged({100}, {110}).speed, Speed::slower);
  EXPECT_EQ(judged({100}, {90}).speed, Speed::faster);
  EXPECT_EQ(judged({4}, {4.4}).speed, Speed::same);
  EXPECT_FALSE(judged({100}, {110}).interval);
  EXPECT_EQ(judged({100, 101}, {110, 112}, 300).speed, Speed::slower)
      << "two are no worse than one";
}

TEST(Ratio, AGrossSlowdownCountsHoweverWideItsInterval) {
  const std::vector<double> base{100, 100.1, 99.9, 100.2, 99.8};
  EXPECT_EQ(judged(base, {200, 1000, 200, 1000, 300}, 300).speed, Speed::slower);
  EXPECT_EQ(judged(base, {1000, 100, 1000, 100, 1000}, 300).speed, Speed::slower);
  EXPECT_EQ(judged(base, {130, 100, 130, 100, 130}, 300).speed, Speed::slower);
  EXPECT_EQ(judged({100, 1000, 100, 1000, 100}, {200, 200, 201, 199, 200}).speed, Speed::slower);
}

TEST(Ratio, TheRoundsThatItAsksForDoSettleIt) {
  std::vector<double> base{100, 102, 98};
  std::vector<double> latest{104, 106, 102};
  const int needed = judged(base, latest, 50).rounds_needed.value_or(0);
  ASSERT_GT(needed, 3);
  for (std::size_t i = 0; std::ssize(base) < needed; ++i) {
    base.push_back(base[i]);
    latest.push_back(latest[i]);
  }
  EXPECT_EQ(judged(base, latest, 50).speed, Speed::slower);
}

TEST(Ratio, OneDisturbedRoundNeitherMakesNorHidesARegression) {
  const std::vector<double> base{100, 100.1, 99.9, 100.2, 99.8};
  EXPECT_EQ(judged(base, {100, 100.1, 99.9, 100.2, 150}).speed, Speed::same);
  EXPECT_EQ(judged(base, {103, 103.1, 102.9, 103.2, 150}).speed, Speed::slower);
  EXPECT_EQ(judged(base, {100, 100.1, 99.9, 100.2, 150}).outliers, 1);
  EXPECT_EQ(judged(base, {100, 100.1, 99.9, 150, 150}).speed, Speed::inconclusive);
}

TEST(Ratio, TheEffectOfAnOrderCancelsBetweenRoundsThatShareIt) {
  const std::vector<double> base{363.5, 363.6, 370.2, 370.6, 370.6};
  const std::vector<double> latest{374.1, 374.7, 381.6, 381.5, 382.4};
  EXPECT_EQ(judged(base, latest, 50).speed, Speed::inconclusive);
  EXPECT_EQ(judged(base, latest, 50, true).speed, Speed::slower);
}

TEST(Ratio, ALargeSlowdownFailsIfItIsSettledAndIsInDoubtIfNot) {
  const std::vector<double> slower{105, 115, 120, 124, 140};
  EXPECT_EQ(judged({100, 100.1, 99.9, 100.2, 99.8}, slower, 300).speed, Speed::slower);
  EXPECT_EQ(judged({100}, slower, 300).speed, Speed::slower);
  const TimeRatio noisy = judged({100, 110, 90, 105, 95}, slower, 300);
  EXPECT_EQ(noisy.doubt, Doubt::median);
  EXPECT_GT(noisy.rounds_needed.value_or(0), 5);
  EXPECT_EQ(judged({100, 100.1, 99.9}, {100, 100, 100, 140, 140}).doubt, Doubt::mean);
  EXPECT_EQ(judged({100, 110, 90}, {103, 113, 93}).doubt, Doubt::none);
}

TEST(Ratio, ASlowerRoundNeverImprovesAVerdict) {
  std::mt19937_64 random(11);
  std::normal_distribution<> normal;
  const auto pick = [&](const std::vector<double>& choices) {
    return choices[random() % choices.size()];
  };
  const auto gravity = [](const TimeRatio& times) {
    return times.speed == Speed::slower ? 2 : static_cast<int>(times.doubt != Doubt::none);
  };
  std::map<int, int> seen;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Contest> contests(static_cast<std::size_t>(pick({1, 3, 12})));
    const double noise = pick({0.001, 0.01, 0.1});
    const auto measure = [&](double time) {
      std::vector<double> medians(static_cast<std::size_t>(pick({1, 2, 3, 5, 5, 5, 10})));
      std::ranges::generate(medians, [&] { return time * std::exp(noise * normal(random)); });
      return rounds(medians, true);
    };
    for (Contest& one : contests) {
      const double time = pick({3, 10, 1000});
      one = {measure(time), measure(time * pick({1, 1.025, 1.05, 1.11}))};
    }
    std::vector<TimeRatio> before = compare_rounds(contests);
    for (int step = 0; step < 8; ++step) {
      for (Contest& one : contests) {
        one.latest[random() % one.latest.size()].median *= pick({1, 1.01, 1.05, 1.2, 3});
      }
      const std::vector<TimeRatio> after = compare_rounds(contests);
      for (std::size_t i = 0; i < contests.size(); ++i) {
        ASSERT_GE(gravity(after[i]), gravity(before[i])) << trial;
        ++seen[gravity(before[i])];
      }
      before = after;
    }
  }
  EXPECT_GT(std::min({seen[0], seen[1], seen[2]}), 500);
}

/// Comparisons of five rounds a side. Each process is off by its configuration's drift, and one in
/// fifty is badly disturbed.
struct Simulation {
  std::vector<double> drifts;
  double slowdown = 1;
  int comparisons = 200;

  struct Counts {
    int failed_comparisons = 0;
    std::map<Speed, int> verdicts;
  };

  [[nodiscard]] Counts run() const {
    std::mt19937_64 random(7);
    std::normal_distribution<> normal;
    std::bernoulli_distribution is_disturbed(0.02);
    std::uniform_real_distribution<> harm(1.02, 1.5);
    const auto measure = [&](double time, double drift) {
      std::vector<double> medians(5);
      for (double& median : medians) {
        median = time * std::exp(drift * normal(random));
        median *= is_disturbed(random) ? harm(random) : 1;
      }
      return rounds(medians, true);
    };
    Counts counts;
    for (int comparison = 0; comparison < comparisons; ++comparison) {
      std::vector<Contest> contests;
      contests.reserve(drifts.size());
      for (const double drift : drifts) {
        contests.push_back({measure(100, drift), measure(100 * slowdown, drift)});
      }
      const int earlier = counts.verdicts[Speed::slower];
      for (const TimeRatio& ratio : compare_rounds(contests)) {
        ++counts.verdicts[ratio.speed];
      }
      counts.failed_comparisons += static_cast<int>(counts.verdicts[Speed::slower] > earlier);
    }
    return counts;
  }
};

TEST(RatioSimulation, DriftAndOutliersRaiseNoFalseAlarm) {
  EXPECT_EQ(Simulation{std::vector(50, 0.005)}.run().failed_comparisons, 0);
}

TEST(RatioSimulation, DriftFarAboveTheThresholdKeepsToTheStatedRisk) {
  const std::vector all_noisy(50, 0.05);
  std::vector a_few_noisy(50, 0.003);
  std::fill_n(a_few_noisy.begin(), 5, 0.05);
  std::vector<double> all_sorts(50);
  std::ranges::generate(all_sorts, [drift = 0.001]() mutable { return drift *= 1.1; });
  for (const std::vector<double>& drifts : {all_noisy, a_few_noisy, all_sorts}) {
    EXPECT_LE(Simulation{drifts}.run().failed_comparisons, 200 * false_alarm_risk);
  }
}

TEST(RatioSimulation, ThreePerCentIsFoundDespiteDriftAndOutliers) {
  for (const int configurations : {50, 250}) {
    const std::vector drifts(static_cast<std::size_t>(configurations), 0.005);
    auto verdicts = Simulation{drifts, 1.03, 2000 / configurations}.run().verdicts;
    EXPECT_GE(verdicts[Speed::slower], 0.95 * 2000) << configurations;
    EXPECT_EQ(verdicts[Speed::same] + verdicts[Speed::faster], 0);
  }
}

}  // namespace
}  // namespace cubscope
