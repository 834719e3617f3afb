#include "reports/trends/level_changes.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace cubscope {
namespace {

using Changes = std::vector<LevelChange>;

/// How many of 200 noisy series of this shape give changes that `accepts`.
struct NoisySeries {
  std::size_t runs = 100;
  double noise = 0.003;
  double spikes = 0.01;

  int count(const std::function<double(double)>& level,
            const std::function<bool(const Changes&)>& accepts) const {
    constexpr int trials = 200;
    std::mt19937_64 random(11);
    std::normal_distribution<> wobble(0, noise);
    std::bernoulli_distribution is_spike(spikes);
    int accepted = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::vector<double> times(runs);
      for (std::size_t i = 0; i < runs; ++i) {
        times[i] =
            level(static_cast<double>(i)) * std::exp(wobble(random)) * (is_spike(random) ? 1.2 : 1);
      }
      Changes changes = find_level_changes(times, {}, trials);
      std::erase_if(changes,
                    [](const LevelChange& one) { return one.kind == ChangeKind::unconfirmed; });
      accepted += static_cast<int>(accepts(changes));
    }
    return accepted;
  }
};

bool is_step_at(const LevelChange& change, std::size_t run) {
  return change.kind == ChangeKind::step && change.to == run;
}

bool is_drift_by(const Changes& changes, double ratio) {
  return changes.size() == 1 && changes[0].kind == ChangeKind::drift &&
         std::abs((changes[0].after / changes[0].before) - ratio) < 0.015;
}

TEST(LevelChanges, NoiseAndSpikesAreNoChange) {
  for (const NoisySeries simulation : {NoisySeries{8}, NoisySeries{30}, NoisySeries{1000},
                                       NoisySeries{8, 0.05}, NoisySeries{200, 0.05}}) {
    EXPECT_EQ(simulation.count([](double) { return 100; }, &Changes::empty), 200)
        << simulation.runs << " runs, noise " << simulation.noise;
  }
}

TEST(LevelChanges, AStepIsPlacedAtItsRun) {
  for (const std::size_t runs : {10U, 40U, 1000U}) {
    const std::size_t first = runs * 6 / 10;
    EXPECT_GE(
        NoisySeries{runs}.count(
            [&](double run) { return run < static_cast<double>(first) ? 100 : 105; },
            [&](const Changes& found) { return found.size() == 1 && is_step_at(found[0], first); }),
        188)
        << runs;
  }
}

TEST(LevelChanges, AShortRegressionInALongHistoryHasBothItsEnds) {
  EXPECT_GE(NoisySeries{1000}.count([](double run) { return run >= 700 && run < 706 ? 104 : 100; },
                                    [](const Changes& found) {
                                      return found.size() == 2 && is_step_at(found[0], 700) &&
                                             is_step_at(found[1], 706);
                                    }),
            180);
}

TEST(LevelChanges, TwoStepsInOneDirectionAreNotADrift) {
  EXPECT_GE(NoisySeries{60}.count([](double run) { return 100 + (5 * std::floor(run / 20)); },
                                  [](const Changes& found) {
                                    return found.size() == 2 && is_step_at(found[0], 20) &&
                                           is_step_at(found[1], 40);
                                  }),
            180);
}

TEST(LevelChanges, DriftThatNoTwoNeighboursShowIsOneChange) {
  for (const std::size_t runs : {15U, 60U, 1000U}) {
    EXPECT_GE(NoisySeries{runs}.count(
                  [&](double run) { return 100 + (6 * run / static_cast<double>(runs - 1)); },
                  [](const Changes& found) { return is_drift_by(found, 1.06); }),
              180)
        << runs;
  }
}

TEST(LevelChanges, ADriftHasABeginningAndAnEnd) {
  const auto is_near = [](std::size_t run, double wanted) {
    return std::abs(static_cast<double>(run) - wanted) <= 5;
  };
  EXPECT_GE(
      NoisySeries{200}.count([](double run) { return 100 - (std::clamp(run - 80, 0.0, 40.0) / 5); },
                             [&](const Changes& found) {
                               return is_drift_by(found, 0.92) && is_near(found[0].from, 80) &&
                                      is_near(found[0].to, 120);
                             }),
      190);
}

TEST(LevelChanges, ChangesWithinTheToleranceAreLeftOut) {
  EXPECT_EQ(NoisySeries{}.count([](double run) { return run < 50 ? 100 : 101; }, &Changes::empty),
            200);
  EXPECT_EQ(NoisySeries{}.count([](double run) { return run < 50 ? 5 : 5.3; }, &Changes::empty),
            200);
}

TEST(LevelChanges, APlainStepIsFoundAtAnyRunOfASeriesOfAnyLength) {
  for (const double factor : {10.0, 1.3, 0.1}) {
    for (std::size_t runs = 2; runs < 12; ++runs) {
      for (std::size_t first = 1; first < runs; ++first) {
        std::vector<double> times(runs);
        for (std::size_t i = 0; i < runs; ++i) {
          times[i] = (100 + std::sin(static_cast<double>(7 * i))) * (i < first ? 1 : factor);
        }
        const Changes found = find_level_changes(times, {}, 300);
        ASSERT_EQ(found.size(), 1) << factor << " at " << first << " of " << runs;
        EXPECT_EQ(found[0].to, first) << factor << " of " << runs;
      }
    }
  }
}

TEST(LevelChanges, ANewLevelIsUnconfirmedUntilItsThirdRun) {
  std::vector<double> times(10, 100);
  for (const ChangeKind kind :
       {ChangeKind::unconfirmed, ChangeKind::unconfirmed, ChangeKind::step}) {
    times.push_back(110);
    const Changes found = find_level_changes(times, {}, 500);
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].kind, kind);
    EXPECT_EQ(found[0].to, 10);
    EXPECT_NEAR(found[0].after / found[0].before, 1.1, 1e-6);
  }
}

}  // namespace
}  // namespace cubscope
