#include "reports/trends/ramp.hpp"

#include <algorithm>

// Fits steps and ramps by least squares, from running sums of the series.

namespace cubscope {
namespace {

void keep_better(Ramp& best, const Ramp& candidate) {
  if (candidate.gain > best.gain) {
    best = candidate;
  }
}

}  // namespace

RampFitter::RampFitter(const std::vector<double>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums_.push_back(sums_[i] + values[i]);
    squares_.push_back(squares_[i] + (values[i] * values[i]));
    times_index_.push_back(times_index_[i] + (static_cast<double>(i) * values[i]));
  }
}

double RampFitter::error(Stretch stretch) const {
  const double sum = sums_[stretch.end] - sums_[stretch.begin];
  const double squares = squares_[stretch.end] - squares_[stretch.begin];
  return std::max(squares - (sum * sum / static_cast<double>(stretch.size())), 0.0);
}

// A regression on x, which is 0 up to `from`, rises evenly, and is 1 from `to` on.
Ramp RampFitter::fit(Stretch stretch, std::size_t from, std::size_t to) const {
  const auto count = static_cast<double>(stretch.size());
  const auto width = static_cast<double>(to - from);
  const auto ones = static_cast<double>(stretch.end - to);
  const double x = ((width - 1) / 2) + ones;
  const double xx = ((width - 1) * ((2 * width) - 1) / (6 * width)) + ones;
  const double y = sums_[stretch.end] - sums_[stretch.begin];
  const double rising = times_index_[to] - times_index_[from + 1] -
                        (static_cast<double>(from) * (sums_[to] - sums_[from + 1]));
  const double xy = (rising / width) + sums_[stretch.end] - sums_[to];

  const double covariance = xy - (x * y / count);
  const double rise = covariance / (xx - (x * x / count));
  const double before = (y - (rise * x)) / count;
  return {from, to, before, before + rise, rise * covariance};
}

Ramp RampFitter::best_step(Stretch stretch) const {
  Ramp best;
  for (std::size_t to = stretch.begin + 2; to + 2 <= stretch.end; ++to) {
    keep_better(best, fit(stretch, to - 1, to));
  }
  return best;
}

Ramp RampFitter::improve(Stretch stretch, Ramp ramp) const {
  constexpr int passes = 6;
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t from = stretch.begin; from < ramp.to; ++from) {
      keep_better(ramp, fit(stretch, from, ramp.to));
    }
    for (std::size_t to = ramp.from + 1; to < stretch.end; ++to) {
      keep_better(ramp, fit(stretch, ramp.from, to));
    }
  }
  return ramp;
}

Ramp RampFitter::best_ramp(Stretch stretch) const {
  Ramp best = improve(stretch, fit(stretch, stretch.begin, stretch.end - 1));
  if (const Ramp step = best_step(stretch); step.gain > 0) {
    keep_better(best, improve(stretch, step));
  }
  return best;
}

}  // namespace cubscope
