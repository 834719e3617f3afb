#include "reports/trends/level_changes.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "reports/model/statistics.hpp"

// Finds steps and drifts in a series of times: takes out spikes, cuts the rest into levels, and
// keeps the changes that are both large enough and more than noise.

namespace cubscope {
namespace {

/// No timer repeats better, and with no noise at all every wobble would be a change.
constexpr double least_noise = 0.0005;

/// In fewer, two runs that agree are a level and not a pair of spikes.
constexpr int min_runs_for_pairs = 6;

/// The standard deviation between runs, from neighbours, which steps and drift hardly affect.
double noise_of(const std::vector<double>& values) {
  std::vector<double> moves(values.size() - 1);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    moves[i] = values[i + 1] - values[i];
  }
  const double typical = median(moves);
  for (double& move : moves) {
    move = std::abs(move - typical);
  }
  return std::max(deviation_per_median_move * median(moves), least_noise);
}

/// Puts a value that stands apart from those around it, alone or in a pair, at their median.
std::vector<double> without_spikes(const std::vector<double>& values, double noise) {
  const std::size_t size = values.size();
  // The noise of a short series is itself uncertain; a median uses about 40% of the information.
  const double far = noise * std::max(3.0, critical_t(0.4 * static_cast<double>(size), 0.01));
  std::vector<double> smoothed = values;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t width = size >= min_runs_for_pairs && i >= 2 ? 5 : 3;
    const auto begin = values.begin() + static_cast<std::ptrdiff_t>(
                                            std::min(i - std::min(i, width / 2), size - width));
    const double around = median({begin, begin + static_cast<std::ptrdiff_t>(width)});
    if (std::abs(values[i] - around) > far) {
      smoothed[i] = around;
    }
  }
  return smoothed;
}

/// The squared error that a cut must save.
double least_gain_of(std::size_t size, double noise) {
  return (4 + (3 * std::log(static_cast<double>(size)))) * noise * noise;
}

/// Cuts a series into stretches of one level. A drift becomes a staircase.
class Levels {
 public:
  Levels(const std::vector<double>& values, double noise)
      : fitter_(values), least_gain_(least_gain_of(values.size(), noise)), bounds_{0} {
    for (std::vector<Stretch> pending{{0, values.size()}}; !pending.empty();) {
      const Stretch stretch = pending.back();
      pending.pop_back();
      if (const std::optional<std::size_t> cut = find_cut(stretch)) {
        pending.push_back({*cut, stretch.end});
        pending.push_back({stretch.begin, *cut});
      } else {
        bounds_.push_back(stretch.end);
      }
    }
    settle_cuts();
  }

  [[nodiscard]] const RampFitter& fitter() const { return fitter_; }
  [[nodiscard]] std::size_t count() const { return bounds_.size() - 1; }

  /// The levels from `first` to `last` inclusive.
  [[nodiscard]] Stretch stretch(std::size_t first, std::size_t last) const {
    return {bounds_[first], bounds_[last + 1]};
  }

  /// The step into a level from the one before.
  [[nodiscard]] Ramp step_into(std::size_t level) const {
    return fitter_.fit(stretch(level - 1, level), bounds_[level] - 1, bounds_[level]);
  }

  [[nodiscard]] double error(std::size_t first, std::size_t last) const {
    double sum = 0;
    for (std::size_t level = first; level <= last; ++level) {
      sum += fitter_.error(stretch(level, level));
    }
    return sum;
  }

 private:
  /// Looks through ever narrower windows, since a short regression is lost in a long one.
  [[nodiscard]] std::optional<std::size_t> find_cut(Stretch stretch) const {
    for (std::size_t width = stretch.size(); width >= 4; width /= 2) {
      Ramp best;
      for (std::size_t begin = stretch.begin; begin + (width / 2) < stretch.end;
           begin += width / 2) {
        const Ramp step = fitter_.best_step({begin, std::min(begin + width, stretch.end)});
        best = step.gain > best.gain ? step : best;
      }
      if (best.gain > least_gain_) {
        return best.to;
      }
    }
    return std::nullopt;
  }

  /// A cut was placed before its neighbours were known: it may belong elsewhere, or nowhere.
  void settle_cuts() {
    std::vector<std::size_t> settled{0};
    for (std::size_t next = 2; next < bounds_.size(); ++next) {
      if (const Ramp step = fitter_.best_step({settled.back(), bounds_[next]});
          step.gain > least_gain_) {
        settled.push_back(step.to);
      }
    }
    settled.push_back(bounds_.back());
    bounds_ = std::move(settled);
  }

  RampFitter fitter_;
  double least_gain_;
  std::vector<std::size_t> bounds_;
};

/// Decides which of the cuts are steps, and which add up to a drift.
class ChangeFinder {
 public:
  ChangeFinder(const std::vector<double>& values, const std::vector<double>& with_spikes,
               double noise, const Tolerance& tolerance, std::size_t series)
      : levels_(values, noise),
        with_spikes_(with_spikes),
        tolerance_(tolerance),
        noise_(noise),
        total_error_(levels_.error(0, levels_.count() - 1)),
        size_(static_cast<double>(values.size())),
        // Each run of each series is a place where noise might look like a change.
        risk_(false_alarm_risk / (size_ * static_cast<double>(series))) {}

  [[nodiscard]] std::vector<LevelChange> find() const {
    std::vector<LevelChange> changes;
    const auto rises = [&](std::size_t level) {
      const Ramp step = levels_.step_into(level);
      return step.after > step.before;
    };
    for (std::size_t level = 1; level < levels_.count(); ++level) {
      if (is_step(level)) {
        changes.push_back(change_of(levels_.step_into(level)));
        continue;
      }
      const std::size_t first = level - 1;
      while (level + 1 < levels_.count() && rises(level + 1) == rises(level) &&
             !is_step(level + 1)) {
        ++level;
      }
      const Ramp ramp = levels_.fitter().best_ramp(levels_.stretch(first, level));
      if (counts(ramp, first, level)) {
        changes.push_back(change_of(ramp));
      }
    }
    return changes;
  }

 private:
  static LevelChange change_of(const Ramp& ramp) {
    return {ramp.to == ramp.from + 1 ? ChangeKind::step : ChangeKind::drift, ramp.from, ramp.to,
            std::exp(ramp.before), std::exp(ramp.after)};
  }

  /// Whether a ramp over these levels is large enough, and more than noise.
  [[nodiscard]] bool counts(const Ramp& ramp, std::size_t first, std::size_t last) const {
    const Stretch stretch = levels_.stretch(first, last);
    // Two runs alone may be spikes that were too small to be taken out.
    const bool is_pair = ramp.to == ramp.from + 1 && size_ >= min_runs_for_pairs &&
                         (stretch.end - ramp.to < 3 || (first > 0 && ramp.to - stretch.begin < 3));
    if (is_pair || !tolerance_.is_exceeded(std::exp(ramp.before), std::exp(ramp.after))) {
      return false;
    }
    const double error =
        total_error_ - levels_.error(first, last) + levels_.fitter().error(stretch) - ramp.gain;
    const double freedom = size_ - static_cast<double>(levels_.count() - (last - first - 1));
    const double variance = std::max(error / freedom, noise_ * noise_);
    // Levelling the spikes must not itself make the evidence.
    const double gain = std::min(ramp.gain, with_spikes_.fit(stretch, ramp.from, ramp.to).gain);
    // Where other cuts bound the stretch, its ends were chosen to fit as well.
    const double choices = static_cast<double>(stretch.size()) < size_ ? size_ : 1;
    return std::sqrt(gain / variance) > critical_t(freedom, risk_ / choices);
  }

  [[nodiscard]] bool is_step(std::size_t level) const {
    // What a ramp's two free ends can gain from noise alone, in variances.
    constexpr double luck = 12;
    const RampFitter& fitter = levels_.fitter();
    const Stretch both = levels_.stretch(level - 1, level);
    const Ramp step = levels_.step_into(level);
    return counts(step, level - 1, level) &&
           step.gain > fitter.fit(both, both.begin, both.end - 1).gain &&
           fitter.best_ramp(both).gain - step.gain < luck * noise_ * noise_;
  }

  Levels levels_;
  RampFitter with_spikes_;
  Tolerance tolerance_;
  double noise_;
  double total_error_;
  double size_;
  double risk_;
};

std::vector<LevelChange> fit_changes(const std::vector<double>& times,
                                     const std::vector<double>& values, double noise,
                                     const Tolerance& tolerance, std::size_t series) {
  // Three spikes among five runs leave one or two after the first pass.
  const std::vector<double> smoothed = without_spikes(without_spikes(values, noise), noise);
  std::vector<LevelChange> changes =
      ChangeFinder(smoothed, values, noise, tolerance, series).find();

  std::size_t apart = values.size();
  while (apart > 1 && values[apart - 1] != smoothed[apart - 1] &&
         tolerance.is_exceeded(std::exp(smoothed[apart - 1]), times[apart - 1])) {
    --apart;
  }
  if (apart < values.size()) {
    changes.push_back(
        {ChangeKind::unconfirmed, apart - 1, apart, std::exp(smoothed[apart - 1]), times.back()});
  }
  return changes;
}

/// The fit needs several runs on both sides of a change. One far beyond the noise needs none, as in
/// `compare`; it only must not be a spike, which the next two runs tell.
void add_plain_changes(std::vector<LevelChange>& changes, const std::vector<double>& times,
                       const Tolerance& tolerance, double noise) {
  constexpr double beyond_noise = 20;
  constexpr std::size_t runs_to_confirm = 3;
  const auto level = [&](std::size_t begin, std::size_t end) {
    return median({times.begin() + static_cast<std::ptrdiff_t>(begin),
                   times.begin() + static_cast<std::ptrdiff_t>(end)});
  };
  for (std::size_t start = 0, run = 1; run < times.size(); ++run) {
    const double before = level(std::max(start, run - std::min(run, runs_to_confirm + 2)), run);
    const bool rises = times[run] > before;
    // A disturbed first run is slower than the rest, and never faster.
    const bool may_follow_spike =
        !rises && run < runs_to_confirm && times.size() >= min_runs_for_trend;
    const auto holds = [&](double time) {
      const bool is_gross = tolerance.is_gross(before, time);
      const bool stands_out = tolerance.is_past_allowance(before, time) &&
                              std::abs(std::log(time / before)) > beyond_noise * noise;
      return (time > before) == rises &&
             (may_follow_spike ? is_gross && stands_out
                               : is_gross || (stands_out && run < runs_to_confirm));
    };
    const std::span next =
        std::span(times).subspan(run, std::min(times.size() - run, runs_to_confirm));
    if (!std::ranges::all_of(next, holds)) {
      continue;
    }
    start = run;
    const auto covers = [&](const LevelChange& known) {
      return (known.after > known.before) == rises && known.from <= run + 1 && run <= known.to + 1;
    };
    if (std::ranges::none_of(changes, covers)) {
      changes.push_back(
          {next.size() == runs_to_confirm ? ChangeKind::step : ChangeKind::unconfirmed, run - 1,
           run, before, level(run, run + next.size())});
    }
  }
  std::ranges::stable_sort(changes, {}, &LevelChange::to);
}

/// Binary segmentation, down to single values.
std::vector<Stretch> cut_finely(const RampFitter& fitter, std::size_t size, double noise) {
  std::vector<Stretch> levels;
  for (std::vector<Stretch> pending{{0, size}}; !pending.empty();) {
    const Stretch stretch = pending.back();
    pending.pop_back();
    Ramp best;
    for (std::size_t to = stretch.begin + 1; to < stretch.end; ++to) {
      best = std::ranges::max(best, fitter.fit(stretch, to - 1, to), {}, &Ramp::gain);
    }
    if (best.gain > least_gain_of(size, noise)) {
      pending.push_back({best.to, stretch.end});
      pending.push_back({stretch.begin, best.to});
    } else {
      levels.push_back(stretch);
    }
  }
  return levels;
}

}  // namespace

std::vector<LevelChange> find_level_changes(const std::vector<double>& times,
                                            const Tolerance& tolerance, std::size_t series) {
  std::vector<LevelChange> changes;
  double noise = 0;
  if (times.size() >= min_runs_for_trend) {
    std::vector<double> values(times.size());
    std::ranges::transform(times, values.begin(), [](double time) { return std::log(time); });
    noise = noise_of(values);
    changes = fit_changes(times, values, noise, tolerance, series);
  }
  add_plain_changes(changes, times, tolerance, noise);
  return changes;
}

std::optional<Ramp> find_last_drift(const std::vector<double>& values, const Tolerance& tolerance) {
  // Small, since noise that is taken for a drift leaves too little spread.
  const double risk = 0.002 / static_cast<double>(values.size());
  const RampFitter fitter(values);
  std::optional<Ramp> drift;
  double most_evidence = 1;
  for (Stretch last{0, values.size()}; last.size() >= min_runs_for_trend; ++last.begin) {
    const Ramp line = fitter.fit(last, last.begin, last.end - 1);
    const auto freedom = static_cast<double>(last.size() - 2);
    const double variance =
        std::max((fitter.error(last) - line.gain) / freedom, least_noise * least_noise);
    const double evidence = std::sqrt(line.gain / variance) / critical_t(freedom, risk);
    if (evidence > most_evidence && line.gain > fitter.best_step(last).gain &&
        tolerance.is_exceeded(std::exp(line.before), std::exp(line.after))) {
      most_evidence = evidence;
      drift = line;
    }
  }
  return drift;
}

std::vector<Stretch> split_into_levels(const std::vector<double>& values,
                                       const Tolerance& tolerance, double noise,
                                       bool is_noise_known) {
  constexpr double beyond_noise = 10;
  noise = std::max(noise, least_noise);
  const RampFitter fitter(values);
  std::vector<Stretch> levels = cut_finely(fitter, values.size(), noise);
  // The weakest cut that does not count goes, until all do.
  for (;;) {
    double error = 0;
    for (const Stretch level : levels) {
      error += fitter.error(level);
    }
    const auto size = static_cast<double>(values.size());
    const double freedom = std::max(size - static_cast<double>(levels.size()), 1.0);
    const double deviation = std::sqrt(std::max(error / freedom, noise * noise));
    const double bar = is_noise_known ? 0 : critical_t(freedom, false_alarm_risk / size);
    std::optional<std::pair<double, std::size_t>> weakest;
    for (std::size_t i = 1; i < levels.size(); ++i) {
      const Ramp step =
          fitter.fit({levels[i - 1].begin, levels[i].end}, levels[i].begin - 1, levels[i].begin);
      const std::pair cut(std::sqrt(step.gain) / deviation, i);
      if (!tolerance.is_exceeded(std::exp(step.before), std::exp(step.after)) ||
          cut.first < std::min(bar, beyond_noise)) {
        weakest = std::min(weakest.value_or(cut), cut);
      }
    }
    if (!weakest) {
      return levels;
    }
    levels[weakest->second - 1].end = levels[weakest->second].end;
    levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(weakest->second));
  }
}

}  // namespace cubscope
