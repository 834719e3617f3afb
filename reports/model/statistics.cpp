#include "reports/model/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cstddef>

namespace cubscope {

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double critical_t(double degrees_of_freedom, double risk) {
  return quantile(complement(boost::math::students_t(degrees_of_freedom), risk / 2));
}

Interval median_interval(std::vector<double> samples) {
  constexpr double wanted_confidence = 0.95;
  std::ranges::sort(samples);
  const boost::math::binomial below_median(static_cast<double>(samples.size()), 0.5);
  const auto confidence = [&](std::size_t trimmed) {
    return 1 - (2 * cdf(below_median, static_cast<double>(trimmed)));
  };
  std::size_t trimmed = (samples.size() - 1) / 2;
  while (trimmed > 0 && confidence(trimmed) < wanted_confidence) {
    --trimmed;
  }
  return {samples[trimmed], samples[samples.size() - 1 - trimmed], confidence(trimmed)};
}

}  // namespace cubscope
