#include "reports/trends/estimate.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <map>
#include <span>

#include "reports/model/statistics.hpp"

namespace cubscope {
namespace {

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
  constexpr double far_in_deviations = 10;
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

/// By how much the logarithm of a sample's variance falls short of that of the true one, on
/// average.
double log_variance_bias(double freedom) {
  return std::log(freedom / 2) - boost::math::digamma(freedom / 2);
}

}  // namespace

double Estimate::half_width(double risk) const { return critical_t(freedom, risk) * error; }

Estimate Estimate::with_rounds(double more) const {
  return {base, shift, error * std::sqrt(rounds / more),
          rounds > 1 ? freedom * (more - 1) / (rounds - 1) : std::max(freedom, more - 1), more};
}

Evidence weigh_rounds(const std::vector<Round>& base, const std::vector<Round>& latest) {
  if (base.size() + latest.size() == 2) {
    return {};
  }
  Points before = nearest_to_median_first(base);
  Points after = nearest_to_median_first(latest);
  drop_outliers(before, after);
  return {independent(Moments(before), Moments(after)), paired(before, after),
          base.size() + latest.size() - before.size() - after.size()};
}

// An empirical Bayes estimate: the true variances are taken to follow one scaled inverse
// chi-squared distribution, which is fitted to the moments of their logarithms.
void share_spread(const std::vector<Estimate*>& estimates) {
  constexpr std::size_t fewest_configurations = 10;
  constexpr double least_error = 1e-5;
  constexpr double most_gained = 20;
  if (estimates.size() < fewest_configurations) {
    return;
  }
  Points logarithms;
  double by_chance = 0;
  for (const Estimate* estimate : estimates) {
    logarithms.push_back({(2 * std::log(std::max(estimate->error, least_error))) +
                          log_variance_bias(estimate->freedom)});
    by_chance += boost::math::trigamma(estimate->freedom / 2);
  }
  const Moments moments(logarithms);
  const double unlike = std::max(moments.variance() - (by_chance / moments.count), 1e-3);
  // Solves trigamma(gained / 2) = unlike by the first two terms of its series, which errs low.
  const double gained = std::min((1 + std::sqrt(1 + (2 * unlike))) / unlike, most_gained);
  const double typical = std::exp(moments.mean - log_variance_bias(gained));

  for (Estimate* estimate : estimates) {
    const double own = estimate->error * estimate->error;
    // One that is plainly noisier than the rest has nothing to learn from them.
    if (own < 4 * typical) {
      const double shared = std::lerp(own, typical, gained / (gained + estimate->freedom));
      estimate->error = std::sqrt(std::max(own, shared));
      estimate->freedom += gained;
    }
  }
}

}  // namespace cubscope
