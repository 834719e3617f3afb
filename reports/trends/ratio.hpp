#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "reports/model/results.hpp"
#include "reports/trends/tolerance.hpp"

// The gate's rule, for a configuration, a site and a whole run alike:
//
// - A time fails if its median is slower by more than noise explains.
// - Otherwise it still does not pass if an estimate of it is slower by a large share.
//
// Noise is known from the base and from the kind of time, and never from the new rounds. So both
// tests set a new time against a fixed bar, and a run cannot get past one by being slower.

namespace cubscope {

enum class Speed : std::uint8_t { slower, faster, same, inconclusive };

/// Why noise does not explain a change.
enum class Basis : std::uint8_t {
  interval,
  pairs,      ///< Each round is slower than the base's that ran in the same order.
  allowance,  ///< For the spread between processes.
  size,       ///< A gross slowdown needs no other evidence.
};

/// The estimate that keeps an inconclusive time from passing.
enum class Doubt : std::uint8_t {
  none,
  median,
  mean,
  latest_run,
  base,  ///< It would fail but for the last run of a rolling base, which may have been disturbed.
};

/// Fewer rounds say little of their spread.
constexpr std::size_t enough_rounds = 3;

/// Fewer runs cannot tell their spread from a step or a spike.
constexpr std::size_t min_runs_for_spread = 5;

struct TimeRatio {
  Speed speed = Speed::inconclusive;
  double base_time = 0;  ///< The median of the rounds.
  double new_time = 0;
  std::optional<Interval> interval;  ///< Of the ratio; none from one round of the base.
  double not_excluded = 0;           ///< The largest ratio that the rounds leave possible.
  Basis basis = Basis::interval;
  Doubt doubt = Doubt::none;
  std::size_t outliers = 0;      ///< Rounds that do not widen the interval.
  bool may_be_the_host = false;  ///< It is outside its interval, as a busier host would make it.
  std::optional<int> rounds_needed;  ///< On each side, to settle an inconclusive one.
  bool counts_runs = false;          ///< Against a rolling base, only whole runs settle it.
  double allowance = 0;              ///< The share that single rounds were held to.

  [[nodiscard]] double ratio() const { return new_time / base_time; }
};

/// Microseconds of each new round that may be noise, though no spread of rounds shows it.
struct Excuse {
  double from_doubt = 0;  ///< Negative where noise may have made the round look faster.
  double from_failure = 0;
  double from_gain = 0;  ///< Of a fall, which then makes nothing faster.
};

/// What a rolling base shows of a time. A run's rounds share a runner and an hour, so the unit of
/// evidence is then the run. The first four are in logarithms.
struct RunSpread {
  /// Of each run of the folder from its level; none where it is alone there, or has no time.
  std::vector<std::optional<double>> offsets;
  double noise = 0;  ///< A standard deviation that no step has widened.
  double variance = 0;
  double freedom = 0;
  double runs_at_level = 1;
  double rounds_a_run = 1;
  double new_runs = 1;
  double rise = 1;  ///< The ratio of a last run that alone is slower. No time within it fails.
};

/// One configuration's rounds in two runs. Neither side is empty.
struct Contest {
  std::vector<Round> base;
  std::vector<Round> latest;
  Tolerance tolerance;
  /// Its time, less any excuse, in the last of the runs that `latest` pools.
  std::optional<double> latest_run;
  Excuse excuse;
  std::optional<double> latest_run_of_base;
  std::optional<RunSpread> runs;
};

/// Nothing if a round was saved without its samples.
std::optional<double> fastest_sample(const std::vector<Round>& rounds);

/// One for each. Their intervals hold together with the confidence of `false_alarm_risk`.
std::vector<TimeRatio> compare_rounds(const std::vector<Contest>& contests);

}  // namespace cubscope
