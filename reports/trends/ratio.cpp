#include "reports/trends/ratio.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <cstddef>
#include <map>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "reports/model/statistics.hpp"

// Estimates how far rounds lie apart, and from that whether a time has changed. Times are taken as
// logarithms, so differences are ratios.

namespace cubscope {
namespace {

/// Of the rounds of one configuration in one run.
struct Deviation {
  double variance = 0;
  double freedom = 0;        ///< Its degrees of freedom; none from one round.
  std::size_t outliers = 0;  ///< Rounds that were left out of it.
  double slowest = 0;        ///< Of the others.
};

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< About the mean.

  explicit Moments(std::span<const double> values) {
    for (const double value : values) {
      const double deviation = value - mean;
      mean += deviation / ++count;
      squares += deviation * (value - mean);
    }
  }

  [[nodiscard]] double variance() const { return squares / std::max(count - 1, 1.0); }
};

std::vector<double> logarithms_of(std::vector<double> times) {
  std::ranges::transform(times, times.begin(), [](double time) { return std::log(time); });
  return times;
}

/// By how much the logarithm of a sample's variance falls short of that of the true one, on
/// average.
double log_variance_bias(double freedom) {
  return std::log(freedom / 2) - boost::math::digamma(freedom / 2);
}

/// One disturbed process would widen it enough to hide a regression. At most one round in five is
/// left out, and only if it lies far outside the spread of the others. `times` is not empty.
Deviation deviation_of(const std::vector<double>& times) {
  constexpr double far_in_deviations = 10;
  constexpr double least_distance = 0.005;
  std::vector<double> values = logarithms_of(times);
  const double middle = median(values);
  std::ranges::stable_sort(values, {}, [&](double value) { return std::abs(value - middle); });

  const std::size_t kept = values.size() - (values.size() / 5);
  const Moments core{std::span(values).first(kept)};
  const double far = std::max(far_in_deviations * std::sqrt(core.variance()), least_distance);
  while (values.size() > kept && std::abs(values.back() - core.mean) > far) {
    values.pop_back();
  }
  const Moments moments(values);
  return {moments.variance(), moments.count - 1, times.size() - values.size(),
          std::exp(std::ranges::max(values))};
}

/// Five rounds say little of their own spread. As far as the configurations spread alike, each
/// gains degrees of freedom from the others. No variance is made smaller.
/// An empirical Bayes estimate: the true variances are taken to follow one scaled inverse
/// chi-squared distribution, which is fitted to the moments of their logarithms.
void share_spread(std::vector<Deviation>& deviations) {
  constexpr std::size_t fewest_configurations = 10;
  constexpr double least_variance = 1e-10;
  constexpr double most_gained = 20;
  std::vector<double> logarithms;
  double by_chance = 0;
  for (const Deviation& one : deviations) {
    if (one.freedom > 0) {
      logarithms.push_back(std::log(std::max(one.variance, least_variance)) +
                           log_variance_bias(one.freedom));
      by_chance += boost::math::trigamma(one.freedom / 2);
    }
  }
  if (logarithms.size() < fewest_configurations) {
    return;
  }
  const Moments moments(logarithms);
  const double unlike = std::max(moments.variance() - (by_chance / moments.count), 1e-3);
  // Solves trigamma(gained / 2) = unlike by the first two terms of its series, which errs low.
  const double gained = std::min((1 + std::sqrt(1 + (2 * unlike))) / unlike, most_gained);
  const double typical = std::exp(moments.mean - log_variance_bias(gained));

  for (Deviation& one : deviations) {
    // One that is plainly noisier than the rest has nothing to learn from them.
    if (one.freedom > 0 && one.variance < 4 * typical) {
      const double shared = std::lerp(one.variance, typical, gained / (gained + one.freedom));
      one.variance = std::max(one.variance, shared);
      one.freedom += gained;
    }
  }
}

/// `times` is not empty.
double geometric_mean(const std::vector<double>& times) {
  return std::exp(Moments(logarithms_of(times)).mean);
}

/// The variance of the median of so many rounds, over that of one.
double variance_of_median(double rounds) {
  // Exact for one round and in the limit, and a little too large between them.
  return std::lerp(std::numbers::pi / 2, 1, 1 / rounds) / rounds;
}

/// The spread of runs takes the place of that of rounds, where a rolling base shows it.
bool counts_runs(const Contest& contest) { return contest.runs && contest.runs->freedom > 0; }

Deviation deviation_of_base(const Contest& contest) {
  Deviation deviation = deviation_of(medians_of(contest.base));
  if (contest.runs && counts_runs(contest)) {
    deviation.variance = contest.runs->variance;
    deviation.freedom = contest.runs->freedom;
  }
  return deviation;
}

/// With the spread that a rolling base shows, where that is more than was measured on our runners.
/// Several new runs need none, and the user's own allowance stands.
Tolerance tolerance_of(const Contest& contest, const Deviation& of_base) {
  constexpr double deviations = 3.5;
  Tolerance tolerance = contest.tolerance;
  const std::optional<RunSpread>& runs = contest.runs;
  if (runs && runs->offsets.size() >= min_runs_for_spread && counts_runs(contest) &&
      runs->new_runs < enough_rounds && !tolerance.is_users_allowance) {
    // A step that was not found must not pass for noise.
    const double deviation = std::min(std::sqrt(of_base.variance), 2 * runs->noise);
    const double error = deviation * std::sqrt(variance_of_median(runs->runs_at_level) + 1);
    const double seen = std::min(std::expm1(deviations * error), gross_slowdown);
    tolerance.measured.share = std::max(tolerance.measured.share, seen);
    tolerance.allowance.share = std::max(tolerance.allowance.share, seen);
  }
  return tolerance;
}

/// Empty unless each round has an order of its own.
std::map<int, double> by_order(const std::vector<Round>& rounds) {
  std::map<int, double> times;
  for (const Round& round : rounds) {
    if (!round.order || !times.emplace(*round.order, round.median).second) {
      return {};
    }
  }
  return times;
}

std::vector<double> sorted_times(const std::vector<Round>& rounds, double less = 0) {
  std::vector<double> times = medians_of(rounds);
  std::ranges::sort(times);
  for (double& time : times) {
    time -= less;
  }
  return times;
}

/// Applies the rule to one contest.
class Judge {
 public:
  /// `deviation` is the base's. `may_pair` says that the machine is quiet enough for pairs.
  Judge(const Contest& contest, const Deviation& deviation, double risk, bool may_pair)
      : contest_(contest),
        tolerance_(tolerance_of(contest, deviation)),
        base_(sorted_times(contest.base)),
        latest_(sorted_times(contest.latest)),
        before_(median(base_)),
        after_(median(latest_)),
        of_base_(deviation),
        of_latest_(deviation_of(latest_)),
        risk_(risk),
        may_pair_(may_pair && !contest.runs) {}

  [[nodiscard]] TimeRatio conclude() const {
    TimeRatio result = estimate();
    if (const std::optional<Basis> basis = why_slower(contest_.runs ? contest_.runs->rise : 1)) {
      result.speed = Speed::slower;
      result.basis = *basis;
      return result;
    }
    result.doubt = why_in_doubt();
    if (result.doubt == Doubt::none) {
      describe_pass(result);
    }
    if (result.speed == Speed::inconclusive) {
      result.rounds_needed = rounds_needed(result.doubt);
    }
    return result;
  }

 private:
  // These three decide the gate. Each test in them only gets truer as a new round gets slower.

  [[nodiscard]] std::optional<Basis> why_slower(double rise) const {
    std::vector<double> times = sorted_times(contest_.latest, contest_.excuse.from_failure);
    for (double& time : times) {
      time /= rise;
    }
    const double after = median(times);
    if (after < before_ || !tolerance_.is_exceeded(before_, after)) {
      return std::nullopt;
    }
    if (has_interval() && std::log(after / before_) > reach(risk_, of_base_.variance) &&
        median_interval(times).low > before_ && !may_be_the_host(contest_.base, contest_.latest)) {
      return Basis::interval;
    }
    const double least = times[base_.size() < enough_rounds ? (times.size() - 1) / 2 : 0];
    if (least > base_.back() && tolerance_.is_past_allowance(base_.back(), least)) {
      return Basis::allowance;
    }
    if (is_slower_in_pairs()) {
      return Basis::pairs;
    }
    return tolerance_.is_gross(before_, after) ? std::optional(Basis::size) : std::nullopt;
  }

  /// A busy host slows every round of a run alike, so the interval does not allow for it. But it
  /// has quiet moments, and a call that has really become slower is slower in those too.
  [[nodiscard]] bool may_be_the_host(const std::vector<Round>& faster,
                                     const std::vector<Round>& slower) const {
    if (!tolerance_.is_host_time) {
      return false;
    }
    const double before = median(medians_of(faster));
    const double after = median(medians_of(slower));
    const std::optional<double> low = fastest_sample(faster);
    const std::optional<double> high = fastest_sample(slower);
    return after / before < 1 + tolerance_.measured.share_of(before) &&
           !(low && high ? tolerance_.is_past_quiet_host(*low, *high)
                         : tolerance_.is_past_quiet_host(before, after));
  }

  /// What ran earlier can move a time by 2%, and does so every time. That widens the interval, but
  /// cancels between rounds of the same order.
  [[nodiscard]] bool is_slower_in_pairs() const {
    constexpr std::size_t fewest_pairs = 5;
    constexpr double most_effect_of_order = 0.03;
    const std::map<int, double> before = by_order(contest_.base);
    const std::map<int, double> after = by_order(contest_.latest);
    const auto is_slower = [&](const auto& round) {
      const auto partner = after.find(round.first);
      return partner != after.end() &&
             partner->second / round.second > 1 + (tolerance_.share_of(before_) / 2);
    };
    return may_pair_ && !tolerance_.is_host_time && before.size() >= fewest_pairs &&
           base_.back() / base_.front() < 1 + most_effect_of_order &&
           std::ranges::all_of(before, is_slower);
  }

  [[nodiscard]] Doubt why_in_doubt() const {
    if (contest_.runs && why_slower(1)) {
      return Doubt::base;
    }
    const double excuse = contest_.excuse.from_doubt;
    if (tolerance_.is_large(before_, after_ - excuse)) {
      return Doubt::median;
    }
    // A later run may be of later code, so this is no outlier.
    const double bar = std::max(of_base_.slowest, contest_.latest_run_of_base.value_or(0));
    if (const double last = contest_.latest_run.value_or(0);
        last > bar && (tolerance_.is_large(bar, last) || tolerance_.is_past_allowance(bar, last))) {
      return Doubt::latest_run;
    }
    // The median is blind to a slowdown of some of the rounds.
    return tolerance_.is_large(geometric_mean(base_), geometric_mean(latest_) - excuse)
               ? Doubt::mean
               : Doubt::none;
  }

  // The rest only describes, so it takes the new rounds' spread too.

  [[nodiscard]] TimeRatio estimate() const {
    TimeRatio result{.base_time = before_,
                     .new_time = after_,
                     .outliers = of_base_.outliers + of_latest_.outliers,
                     .counts_runs = counts_runs(contest_),
                     .allowance = tolerance_.allowance.share_of(before_)};
    double margin = std::max({1 + tolerance_.measured.share_of(before_),
                              base_.back() / base_.front(), latest_.back() / latest_.front()});
    if (has_interval()) {
      const double factor = std::exp(reach(risk_, widest_variance()));
      result.interval = {result.ratio() / factor, result.ratio() * factor, 1 - risk_};
      const double own = std::exp(reach(false_alarm_risk, widest_variance()));
      margin = base_.size() < enough_rounds ? std::min(own, margin) : own;
    }
    result.not_excluded = (after_ - std::min(contest_.excuse.from_doubt, 0.0)) / before_ *
                          std::max(margin, 1 + (tolerance_.floor / before_));
    return result;
  }

  void describe_pass(TimeRatio& result) const {
    const double after = after_ + contest_.excuse.from_gain;
    const double slowest = latest_.back() + contest_.excuse.from_gain;
    if (result.interval && result.interval->high * after / after_ < 1 &&
        tolerance_.is_exceeded(before_, after) &&
        !may_be_the_host(contest_.latest, contest_.base)) {
      result.speed = Speed::faster;
    } else if (slowest < base_.front() && tolerance_.is_past_allowance(base_.front(), slowest)) {
      result.speed = Speed::faster;
      result.basis = Basis::allowance;
    } else if (is_same(has_interval() ? reach(false_alarm_risk, widest_variance()) : 0)) {
      result.speed = Speed::same;
    } else if (result.interval && (result.interval->low > 1 || result.interval->high < 1)) {
      result.may_be_the_host = after_ > before_ ? may_be_the_host(contest_.base, contest_.latest)
                                                : may_be_the_host(contest_.latest, contest_.base);
    }
  }

  /// The risk is not divided for this: it is said of one configuration, and raises no alarm.
  [[nodiscard]] bool is_same(double reach) const {
    return !tolerance_.is_exceeded(before_, after_ * std::exp(reach)) &&
           !tolerance_.is_exceeded(before_, after_ / std::exp(reach));
  }

  [[nodiscard]] std::optional<int> rounds_needed(Doubt doubt) const {
    // Whether slow rounds were disturbed is shown by as many again.
    if (doubt == Doubt::mean || doubt == Doubt::latest_run) {
      return std::clamp(2 * static_cast<int>(latest_.size()), 5, 100);
    }
    for (const int rounds : {5, 7, 10, 15, 20, 30, 50, 100}) {
      const double freedom = std::max<double>(of_base_.freedom, rounds - 1);
      const double error = std::sqrt(2 * widest_variance() * variance_of_median(rounds));
      const bool settles =
          tolerance_.is_exceeded(before_, after_)
              ? std::abs(std::log(after_ / before_)) > critical_t(freedom, risk_) * error
              : is_same(critical_t(freedom, false_alarm_risk) * error);
      if (settles && rounds > evidence()) {
        return rounds;
      }
    }
    return std::nullopt;
  }

  /// The rounds of the side with fewer, or its runs.
  [[nodiscard]] double evidence() const {
    return contest_.runs && counts_runs(contest_)
               ? std::min(contest_.runs->runs_at_level, contest_.runs->new_runs)
               : static_cast<double>(std::min(base_.size(), latest_.size()));
  }

  [[nodiscard]] bool has_interval() const { return of_base_.freedom > 0; }

  [[nodiscard]] double widest_variance() const {
    return std::max(of_base_.variance, of_latest_.variance);
  }

  [[nodiscard]] double squared_error(double new_variance) const {
    const double of_new_rounds = variance_of_median(static_cast<double>(latest_.size()));
    if (!contest_.runs || !counts_runs(contest_)) {
      return (of_base_.variance * variance_of_median(static_cast<double>(base_.size()))) +
             (new_variance * of_new_rounds);
    }
    // A new run of fewer rounds than the base's is less steady than they are.
    const RunSpread& runs = *contest_.runs;
    const double lacking = std::max(of_new_rounds - variance_of_median(runs.rounds_a_run), 0.0);
    return (of_base_.variance * variance_of_median(runs.runs_at_level)) +
           (new_variance * variance_of_median(runs.new_runs)) +
           (lacking * deviation_of(base_).variance);
  }

  /// Half the width of the interval, in logarithms, if the new rounds have this variance.
  [[nodiscard]] double reach(double risk, double variance) const {
    const double error = std::sqrt(squared_error(variance));
    // From two rounds, the bounds can be too far apart for a double.
    return std::min(critical_t(of_base_.freedom, risk) * error, std::log(1e6));
  }

  const Contest& contest_;
  Tolerance tolerance_;
  std::vector<double> base_;  ///< These two ascend.
  std::vector<double> latest_;
  double before_;
  double after_;
  Deviation of_base_;
  Deviation of_latest_;
  double risk_;
  bool may_pair_;
};

}  // namespace

std::optional<double> fastest_sample(const std::vector<Round>& rounds) {
  double fastest = HUGE_VAL;
  for (const Round& round : rounds) {
    if (round.samples.empty()) {
      return std::nullopt;
    }
    fastest = std::min(fastest, std::ranges::min(round.samples));
  }
  return fastest;
}

std::vector<TimeRatio> compare_rounds(const std::vector<Contest>& contests) {
  constexpr double quiet_deviation = 0.005;
  std::vector<Deviation> deviations(contests.size());
  std::ranges::transform(contests, deviations.begin(), deviation_of_base);
  const auto quiet = std::ranges::count_if(
      deviations, [](const Deviation& one) { return std::sqrt(one.variance) < quiet_deviation; });
  share_spread(deviations);

  const double risk = false_alarm_risk / static_cast<double>(contests.size());
  std::vector<TimeRatio> ratios(contests.size());
  for (std::size_t i = 0; i < contests.size(); ++i) {
    ratios[i] =
        Judge(contests[i], deviations[i], risk, 2 * quiet > std::ssize(contests)).conclude();
  }
  return ratios;
}

}  // namespace cubscope
