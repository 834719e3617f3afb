#include "reports/trends/estimate.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <numbers>
#include <span>

#include "reports/model/statistics.hpp"

namespace cubscope {
namespace {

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

}  // namespace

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

// An empirical Bayes estimate: the true variances are taken to follow one scaled inverse
// chi-squared distribution, which is fitted to the moments of their logarithms.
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

double geometric_mean(const std::vector<double>& times) {
  return std::exp(Moments(logarithms_of(times)).mean);
}

double variance_of_median(double rounds) {
  // Exact for one round and in the limit, and a little too large between them.
  return std::lerp(std::numbers::pi / 2, 1, 1 / rounds) / rounds;
}

}  // namespace cubscope
