#include "reports/trends/current_level.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reports/trends/level_changes.hpp"
#include "reports/trends/ramp.hpp"

namespace cubscope {
namespace {

/// The logarithms of the times that there are.
struct LogSeries {
  std::vector<std::size_t> runs;
  std::vector<double> values;

  explicit LogSeries(const RunTimes& times) {
    for (std::size_t run = 0; run < times.size(); ++run) {
      if (const std::optional<double> time = times[run]) {
        runs.push_back(run);
        values.push_back(std::log(*time));
      }
    }
  }

  [[nodiscard]] double median_of(Stretch stretch) const {
    return median({values.begin() + static_cast<std::ptrdiff_t>(stretch.begin),
                   values.begin() + static_cast<std::ptrdiff_t>(stretch.end)});
  }

  [[nodiscard]] double noise(const Tolerance& tolerance) const {
    std::vector<double> moves;
    std::vector<double> small_moves;
    std::ptrdiff_t large_rises = 0;  // Less the large falls.
    for (std::size_t i = 1; i < values.size(); ++i) {
      moves.push_back(std::abs(values[i] - values[i - 1]));
      if (tolerance.is_past_allowance(std::exp(values[i - 1]), std::exp(values[i]))) {
        large_rises += values[i] > values[i - 1] ? 1 : -1;
      } else {
        small_moves.push_back(moves.back());
      }
    }
    // Noise goes back and forth. These are steps, though there are too many for a median.
    if (2 * std::abs(large_rises) > std::ssize(moves)) {
      moves = std::move(small_moves);
    }
    // The lower median, since one spike among five runs makes half of the moves.
    std::ranges::sort(moves);
    return moves.empty() ? 0 : deviation_per_median_move * moves[(moves.size() - 1) / 2];
  }

  /// Runs that each move the same way would pass for noise. Says whether there were any.
  bool flatten_drift(const Tolerance& tolerance) {
    const std::optional<Ramp> drift = find_last_drift(values, tolerance);
    for (std::size_t i = 0; drift && i < values.size(); ++i) {
      values[i] += (drift->after - drift->before) *
                   static_cast<double>(drift->to - std::max(i, drift->from)) /
                   static_cast<double>(drift->to - drift->from);
    }
    return drift.has_value();
  }

  [[nodiscard]] bool ends_far_below(Stretch level, const Tolerance& tolerance) const {
    const double middle = median_of(level);
    return values.back() < middle && tolerance.is_gross(std::exp(values.back()), std::exp(middle));
  }

  /// Those that stand far from two neighbours that agree. They would widen the spread.
  void drop_spikes(double noise, const Tolerance& tolerance) {
    constexpr double far_in_deviations = 5;
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
      const double around = median_of({i - 1, i + 2});
      if (std::abs(values[i] - around) >
              std::max(far_in_deviations * noise, 2 * std::abs(values[i + 1] - values[i - 1])) &&
          tolerance.is_exceeded(std::exp(around), std::exp(values[i]))) {
        runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(i));
        values.erase(values.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
  }
};

}  // namespace

void CurrentLevel::confirm_rise() {
  if (risen) {
    runs = {*risen};
    since = std::exchange(risen, std::nullopt);
    spread.runs_at_level = 1;
    spread.rise = 1;
  }
}

double noise_between_runs(const RunTimes& times, const Tolerance& tolerance) {
  return LogSeries(times).noise(tolerance);
}

CurrentLevel current_level(const RunTimes& times, const Tolerance& tolerance, double least_noise) {
  LogSeries series(times);
  const bool drifts = series.flatten_drift(tolerance);
  double noise = std::max(series.noise(tolerance), least_noise);
  const bool is_short = series.values.size() < min_runs_for_spread;
  const double measured_noise = tolerance.measured.share_of(std::exp(series.values.back())) / 2;
  if (is_short) {
    // These cannot tell noise from steps, so the spread that was measured for their kind does.
    noise = std::min(noise, measured_noise);
  }
  series.drop_spikes(noise, tolerance);
  std::vector<Stretch> levels = split_into_levels(series.values, tolerance, noise, is_short);
  // No disturbance makes a run so much faster, so what passed for noise has steps in it.
  if (series.ends_far_below(levels.back(), tolerance)) {
    noise = std::min(noise, measured_noise);
    levels = split_into_levels(series.values, tolerance, noise, true);
  }

  CurrentLevel current{.spread = {.offsets = RunTimes(times.size()), .noise = noise}};
  RunSpread& spread = current.spread;
  const RampFitter fitter(series.values);
  double squares = 0;
  for (const Stretch level : levels) {
    const double middle = series.median_of(level);
    for (std::size_t i = level.begin; i < level.end && level.size() > 1; ++i) {
      spread.offsets[series.runs[i]] = series.values[i] - middle;
    }
    squares += std::max(fitter.error(level), 0.0);
    spread.freedom += static_cast<double>(level.size() - 1);
  }
  spread.variance = squares / std::max(spread.freedom, 1.0);

  Stretch last = levels.back();
  if (levels.size() > 1 && last.size() == 1) {
    const Stretch before = levels[levels.size() - 2];
    if (const double rise = series.values.back() - series.median_of(before); rise > 0) {
      current.risen = series.runs.back();
      spread.rise = std::exp(rise);
      last = before;
    }
  }
  last.begin = drifts ? last.end - 1 : last.begin;
  for (std::size_t i = last.begin; i < last.end; ++i) {
    current.runs.push_back(series.runs[i]);
  }
  current.since = last.begin == 0 ? std::nullopt : std::optional(current.runs.front());
  spread.runs_at_level = static_cast<double>(last.size());
  return current;
}

}  // namespace cubscope
