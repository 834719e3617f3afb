#include <gmock/gmock.h>

#include <cmath>
#include <iostream>
#include <map>
#include <random>

#include "reports/trends/comparison.hpp"

// Seeded simulations of the whole gate against a folder of main's runs. They print the rates that
// docs/comparing.md gives.

namespace cubscope {
namespace {

/// Standard deviations, in logarithms.
struct Runner {
  const char* name;
  double of_round;
  double of_time;  ///< That all the rounds of one configuration share in a run.
  double of_run;   ///< That all of a run shares.
};

constexpr Runner quiet_runner{"quiet", 0.003, 0.002, 0.002};
constexpr Runner noisy_runner{"noisy", 0.005, 0.03, 0};
constexpr Runner runner_fleet{"fleet", 0.005, 0.005, 0.03};

class Team {
 public:
  Team(const Runner& runner, int rounds, std::size_t configurations = 30)
      : runner_(runner), rounds_(rounds), configurations_(configurations) {}

  /// The first configuration is at `level`.
  NamedResults run(double level) {
    NamedResults made{concat("c", ++runs_), {.context = {.complete = true}}};
    made.results.context.build.commit = made.name;
    const double of_run = draw(runner_.of_run);
    for (std::size_t i = 0; i < configurations_; ++i) {
      const double time = 1000 * (i == 0 ? level : 1) * of_run * draw(runner_.of_time);
      Measurement measured{.timing_mode = "graph"};
      for (int round = 0; round < rounds_; ++round) {
        measured.rounds.push_back({.median = time * draw(runner_.of_round), .order = round});
      }
      summarise_rounds(measured);
      made.results.entries.push_back(
          {.name = concat("f/", i), .status = Status::ok, .measurement = measured});
    }
    return made;
  }

  std::vector<NamedResults> runs(const std::vector<double>& levels) {
    std::vector<NamedResults> made(levels.size());
    std::ranges::transform(levels, made.begin(), [&](double level) { return run(level); });
    return made;
  }

  double draw(double deviation) { return std::exp(deviation * normal_(random_)); }

 private:
  Runner runner_;
  int rounds_;
  std::size_t configurations_;
  int runs_ = 0;
  std::mt19937_64 random_{30};
  std::normal_distribution<> normal_;
};

GateAnswer answer_against(const std::vector<NamedResults>& past, const NamedResults& latest) {
  const Folders folders{latest_run_of(past), latest_run_of({latest}), rolling_base_of(past)};
  const Results base =
      folders.rolling ? folders.rolling->as_base_of(latest.results) : past.back().results;
  return compare({"main", base}, latest, {}, folders).answer();
}

/// How many of a hundred comparisons do not pass.
double stopped(const Runner& runner, int rounds, const std::vector<double>& past, double level,
               std::size_t configurations = 30) {
  constexpr int comparisons = 200;
  Team team(runner, rounds, configurations);
  int count = 0;
  for (int i = 0; i < comparisons; ++i) {
    const std::vector<NamedResults> runs = team.runs(past);
    count += static_cast<int>(answer_against(runs, team.run(level)) != GateAnswer::passed);
  }
  const double rate = 100.0 * count / comparisons;
  std::cout << runner.name << ", " << configurations << " times of " << rounds << " rounds, "
            << past.size() << " runs up to " << past.back() << ", new " << level << ": " << rate
            << "%\n";
  return rate;
}

/// The last two are at `level`.
std::vector<double> history_of(std::size_t runs, double level = 1) {
  std::vector<double> levels(runs, 1);
  std::fill(levels.end() - 2, levels.end(), level);
  return levels;
}

class RollingBaseSimulation : public testing::TestWithParam<int> {};

TEST_P(RollingBaseSimulation, AQuietRunnerRaisesNoFalseAlarm) {
  for (const std::size_t runs : {2U, 3U, 5U, 10U}) {
    EXPECT_LE(stopped(quiet_runner, GetParam(), history_of(runs), 1), 1);
  }
}

TEST_P(RollingBaseSimulation, ThreePerCentIsFoundOnAQuietRunner) {
  EXPECT_GE(stopped(quiet_runner, GetParam(), history_of(5), 1.03), 90);
  EXPECT_GE(stopped(quiet_runner, GetParam(), history_of(10), 1.03), 95);
}

TEST_P(RollingBaseSimulation, NoisyRunnersKeepToTheRiskThatOneRunOfTheBaseDoesNot) {
  for (const Runner& runner : {noisy_runner, runner_fleet}) {
    EXPECT_GE(stopped(runner, GetParam(), {1}, 1), 15);
    EXPECT_LE(stopped(runner, GetParam(), history_of(5), 1), 7);
    EXPECT_LE(stopped(runner, GetParam(), history_of(10), 1), 7);
    EXPECT_GE(stopped(runner, GetParam(), history_of(10), 1.2), 85);
  }
  EXPECT_LE(stopped(noisy_runner, GetParam(), history_of(10), 1, 1), 7);
}

TEST_P(RollingBaseSimulation, AStepTwoCommitsAgoIsTheLevel) {
  for (const std::size_t runs : {3U, 10U}) {
    for (const double step : {1.05, 1.1}) {
      EXPECT_GE(stopped(quiet_runner, GetParam(), history_of(runs, 1 / step), 1), 90);
      EXPECT_LE(stopped(quiet_runner, GetParam(), history_of(runs, step), step), 1);
    }
  }
  EXPECT_GE(stopped(noisy_runner, GetParam(), history_of(10, 0.8), 1), 85);
  EXPECT_LE(stopped(noisy_runner, GetParam(), history_of(10, 1.25), 1.25), 7);
}

INSTANTIATE_TEST_SUITE_P(Rounds, RollingBaseSimulation, testing::Values(1, 5));

TEST(RollingBase, ASlowerRoundNeverImprovesTheAnswer) {
  const std::map<GateAnswer, int> gravity{
      {GateAnswer::passed, 0}, {GateAnswer::no_verdict, 1}, {GateAnswer::failed, 2}};
  std::mt19937_64 random(3);
  const auto pick = [&](const std::vector<double>& choices) {
    return choices[random() % choices.size()];
  };
  std::map<int, int> seen;
  for (const Runner& runner : {quiet_runner, noisy_runner, runner_fleet}) {
    for (const int rounds : {1, 5}) {
      Team team(runner, rounds, 3);
      for (int trial = 0; trial < 100; ++trial) {
        std::vector<double> levels = history_of(2 + (random() % 8), pick({1, 1, 0.9, 1.1}));
        levels.back() *= pick({1, 1, 1.3});
        const std::vector<NamedResults> past = team.runs(levels);
        NamedResults latest = team.run(1);
        for (int step = 0, before = 0; step < 10; ++step) {
          const int after = gravity.at(answer_against(past, latest));
          ASSERT_GE(after, before) << runner.name << trial;
          ++seen[before = after];
          if (auto& measured = latest.results.entries[random() % 2].measurement) {
            measured->rounds[random() % measured->rounds.size()].median *= pick({1.02, 1.05, 1.2});
            summarise_rounds(*measured);
          }
        }
      }
    }
  }
  EXPECT_GT(std::min({seen[0], seen[1], seen[2]}), 200);
}

}  // namespace
}  // namespace cubscope
