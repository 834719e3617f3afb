#pragma once

#include <vector>

namespace cubscope {

struct Interval {
  double low = 0;
  double high = 0;
  double confidence = 0;

  [[nodiscard]] double half_width() const { return (high - low) / 2; }
};

/// `samples` is not empty.
double median(std::vector<double> samples);

/// How many standard errors a Student's t passes, on either side, with probability `risk`.
double critical_t(double degrees_of_freedom, double risk);

/// The narrowest pair of order statistics that holds the true median with at least 95% confidence,
/// whatever the distribution. Below six samples none does: the result is then their whole range,
/// with the confidence that it has. `samples` is not empty.
Interval median_interval(std::vector<double> samples);

}  // namespace cubscope
