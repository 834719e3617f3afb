#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "reports/trends/ratio.hpp"

// The level at which a series of runs ends, and how far runs lie from their levels.

namespace cubscope {

/// A time for each run of a rolling base, the oldest first; none where a run has none.
using RunTimes = std::vector<std::optional<double>>;

struct CurrentLevel {
  std::vector<std::size_t> runs;     ///< Those at this level. Not empty.
  std::optional<std::size_t> since;  ///< The run that changed it, if it has changed.
  /// The last run, if it alone is slower. A disturbance does that too, so it is not among `runs`.
  std::optional<std::size_t> risen;
  RunSpread spread;

  /// Makes the run that has risen the level.
  void confirm_rise();
};

/// The standard deviation between runs, from neighbours, which a step hardly affects.
double noise_between_runs(const RunTimes& times, const Tolerance& tolerance);

/// `times` has a time. A short series may be steady by luck, so its noise is taken to be
/// `least_noise` at least.
CurrentLevel current_level(const RunTimes& times, const Tolerance& tolerance, double least_noise);

}  // namespace cubscope
