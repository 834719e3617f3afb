#include "reports/trends/ratio.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reports/trends/estimate.hpp"

namespace cubscope {
namespace {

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

TimeRatio judge_by_interval(const Contest& contest, const Evidence& evidence, double tests) {
  const auto& [base, latest, tolerance] = contest;
  if (!evidence.independent) {
    const double before = base.front().median;
    const double after = latest.front().median;
    return {.speed = tolerance.is_exceeded(before, after) ? Speed::inconclusive : Speed::same,
            .base_time = before,
            .new_time = after,
            .basis = Basis::allowance};
  }
  double risk = false_alarm_risk;
  Estimate estimate = *evidence.independent;
  if (evidence.paired) {
    // Taking the narrower of two intervals is fair if each has half of the risk.
    risk /= 2;
    if (evidence.paired->half_width(risk / tests) < estimate.half_width(risk / tests)) {
      estimate = *evidence.paired;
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
      .outliers = evidence.outliers,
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

/// Needs no estimate of the spread, of which a round or two give little.
std::optional<Speed> judge_by_allowance(const Contest& contest) {
  const auto& [base, latest, tolerance] = contest;
  const auto [base_least, base_most] = std::ranges::minmax(medians_of(base));
  const auto [new_least, new_most] = std::ranges::minmax(medians_of(latest));
  if (new_least > base_most && tolerance.is_past_allowance(base_most, new_least)) {
    return Speed::slower;
  }
  if (new_most < base_least && tolerance.is_past_allowance(base_least, new_most)) {
    return Speed::faster;
  }
  return std::nullopt;
}

TimeRatio conclude(const Contest& contest, const Evidence& evidence, double tests) {
  TimeRatio result = judge_by_interval(contest, evidence, tests);
  const auto overrule = [&](Speed speed, Basis basis) {
    if (result.speed != speed) {
      result.speed = speed;
      result.basis = basis;
      result.rounds_needed.reset();
    }
  };
  if (const std::optional<Speed> speed = judge_by_allowance(contest)) {
    overrule(*speed, Basis::allowance);
  }
  const auto is_gross = [&](double before, double after) {
    return after > before && contest.tolerance.is_gross(before, after);
  };
  // A few disturbed rounds on either side can hide from the mean what the median shows.
  const double before = median(medians_of(contest.base));
  const double after = median(medians_of(contest.latest));
  if (is_gross(result.base_time, result.new_time)) {
    overrule(Speed::slower, Basis::size);
  } else if (is_gross(before, after)) {
    return {.speed = Speed::slower, .base_time = before, .new_time = after, .basis = Basis::size};
  }
  return result;
}

}  // namespace

std::vector<TimeRatio> compare_rounds(const std::vector<Contest>& contests) {
  std::vector<Evidence> evidence(contests.size());
  std::ranges::transform(contests, evidence.begin(),
                         [](const Contest& one) { return weigh_rounds(one.base, one.latest); });
  for (const auto kind : {&Evidence::independent, &Evidence::paired}) {
    std::vector<Estimate*> estimates;
    for (Evidence& one : evidence) {
      if (std::optional<Estimate>& estimate = one.*kind) {
        estimates.push_back(&*estimate);
      }
    }
    share_spread(estimates);
  }
  std::vector<TimeRatio> ratios(contests.size());
  for (std::size_t i = 0; i < contests.size(); ++i) {
    ratios[i] = conclude(contests[i], evidence[i], static_cast<double>(contests.size()));
  }
  return ratios;
}

}  // namespace cubscope
