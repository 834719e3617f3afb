#include "reports/trends/ratio.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "reports/statistics.hpp"

namespace cubscope {
namespace {

/// A round's median, as a logarithm, so that differences are ratios.
struct Point {
  double value = 0;
  std::optional<int> order;
};

using Points = std::vector<Point>;

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< About the mean.

  explicit Moments(std::span<const Point> points) {
    for (const Point& point : points) {
      const double deviation = point.value - mean;
      mean += deviation / ++count;
      squares += deviation * (point.value - mean);
    }
  }

  [[nodiscard]] double variance() const { return squares / (count - 1); }
};

Points nearest_to_median_first(const std::vector<Round>& rounds) {
  Points points;
  std::vector<double> values;
  for (const Round& round : rounds) {
    points.push_back({values.emplace_back(std::log(round.median)), round.order});
  }
  const double middle = median(values);
  std::ranges::stable_sort(points, {},
                           [&](const Point& point) { return std::abs(point.value - middle); });
  return points;
}

/// One disturbed process would widen the interval enough to hide a regression. At most one round
/// in five goes, and only if it lies far outside the spread of the others.
void drop_outliers(Points& base, Points& latest) {
  constexpr double far_in_deviations = 6;
  constexpr double least_distance = 0.005;
  const auto core_size = [](const Points& points) { return points.size() - (points.size() / 5); };
  const Moments base_core{std::span(base).first(core_size(base))};
  const Moments latest_core{std::span(latest).first(core_size(latest))};
  const double deviation = std::sqrt((base_core.squares + latest_core.squares) /
                                     std::max(base_core.count + latest_core.count - 2, 1.0));
  const double far = std::max(far_in_deviations * deviation, least_distance);
  const auto drop = [&](Points& points, double centre) {
    const std::size_t kept = core_size(points);
    while (points.size() > kept && std::abs(points.back().value - centre) > far) {
      points.pop_back();
    }
  };
  drop(base, base_core.mean);
  drop(latest, latest_core.mean);
}

struct Estimate {
  double base = 0;
  double shift = 0;
  double error = 0;
  double freedom = 0;
  double rounds = 0;  ///< On the side that has fewer.

  [[nodiscard]] double half_width(double risk) const { return critical_t(freedom, risk) * error; }

  [[nodiscard]] Estimate with_rounds(double more) const {
    return {base, shift, error * std::sqrt(rounds / more),
            rounds > 1 ? freedom * (more - 1) / (rounds - 1) : std::max(freedom, more - 1), more};
  }
};

/// Welch's test. A side with one round is taken to spread as the other does.
Estimate independent(const Moments& base, const Moments& latest) {
  const double of_base = (base.count > 1 ? base : latest).variance() / base.count;
  const double of_latest = (latest.count > 1 ? latest : base).variance() / latest.count;
  const double rounds = std::min(base.count, latest.count);
  double freedom = base.count + latest.count - 2;
  if (rounds > 1 && of_base + of_latest > 0) {
    const double share = of_base / (of_base + of_latest);
    freedom =
        1 / ((share * share / (base.count - 1)) + ((1 - share) * (1 - share) / (latest.count - 1)));
  }
  return {base.mean, latest.mean - base.mean, std::sqrt(of_base + of_latest), freedom, rounds};
}

/// Empty unless each round has an order of its own.
std::map<int, double> by_order(const Points& points) {
  std::map<int, double> values;
  for (const Point& point : points) {
    if (!point.order || !values.emplace(*point.order, point.value).second) {
      return {};
    }
  }
  return values;
}

/// Rounds that ran in the same order share that order's effect on the time, which then cancels.
std::optional<Estimate> paired(const Points& base, const Points& latest) {
  const std::map<int, double> after = by_order(latest);
  Points before;
  Points shifts;
  for (const auto& [order, value] : by_order(base)) {
    if (const auto partner = after.find(order); partner != after.end()) {
      before.push_back({value});
      shifts.push_back({partner->second - value});
    }
  }
  if (shifts.size() < 3) {
    return std::nullopt;
  }
  const Moments shift(shifts);
  return Estimate{Moments(before).mean, shift.mean, std::sqrt(shift.variance() / shift.count),
                  shift.count - 1, shift.count};
}

/// `risk` is that of a single test.
Speed judge(const Estimate& estimate, const Tolerance& tolerance, double risk, double tests) {
  const double before = std::exp(estimate.base);
  const auto matters = [&](double shift) {
    return tolerance.is_exceeded(before, before * std::exp(shift));
  };
  if (matters(estimate.shift) && std::abs(estimate.shift) > estimate.half_width(risk / tests)) {
    return estimate.shift > 0 ? Speed::slower : Speed::faster;
  }
  // No correction here: "same" is said of one configuration, and raises no alarm.
  const double reach = estimate.half_width(risk);
  return matters(estimate.shift - reach) || matters(estimate.shift + reach) ? Speed::inconclusive
                                                                            : Speed::same;
}

}  // namespace

TimeRatio compare_rounds(const std::vector<Round>& base, const std::vector<Round>& latest,
                         const Tolerance& tolerance, std::size_t configurations) {
  if (base.size() + latest.size() == 2) {
    return {.base_time = base.front().median, .new_time = latest.front().median};
  }
  Points before = nearest_to_median_first(base);
  Points after = nearest_to_median_first(latest);
  drop_outliers(before, after);

  const auto tests = static_cast<double>(configurations);
  double risk = false_alarm_risk;
  Estimate estimate = independent(Moments(before), Moments(after));
  if (const std::optional<Estimate> in_pairs = paired(before, after)) {
    // Taking the narrower of two intervals is fair if each has half of the risk.
    risk /= 2;
    if (in_pairs->half_width(risk / tests) < estimate.half_width(risk / tests)) {
      estimate = *in_pairs;
    }
  }

  // From two rounds a side, the bounds can be too far apart for a double.
  const double reach = std::min(estimate.half_width(risk / tests), std::log(1e6));
  TimeRatio result{
      .speed = judge(estimate, tolerance, risk, tests),
      .base_time = std::exp(estimate.base),
      .new_time = std::exp(estimate.base + estimate.shift),
      .interval = Interval{std::exp(estimate.shift - reach), std::exp(estimate.shift + reach),
                           1 - (false_alarm_risk / tests)},
      .outliers = base.size() + latest.size() - before.size() - after.size(),
  };
  for (const int rounds : {5, 7, 10, 15, 20, 30, 50, 100}) {
    if (result.speed == Speed::inconclusive && !result.rounds_needed &&
        std::cmp_greater(rounds, std::min(base.size(), latest.size())) &&
        judge(estimate.with_rounds(rounds), tolerance, risk, tests) != Speed::inconclusive) {
      result.rounds_needed = rounds;
    }
  }
  return result;
}

}  // namespace cubscope
