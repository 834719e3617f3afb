#pragma once

#include <cstddef>
#include <vector>

// How far rounds lie apart. Times are taken as logarithms, so differences are ratios.

namespace cubscope {

/// Of the rounds of one configuration in one run.
struct Deviation {
  double variance = 0;
  double freedom = 0;        ///< Its degrees of freedom; none from one round.
  std::size_t outliers = 0;  ///< Rounds that were left out of it.
  double slowest = 0;        ///< Of the others.
};

/// One disturbed process would widen it enough to hide a regression. At most one round in five is
/// left out, and only if it lies far outside the spread of the others. `times` is not empty.
Deviation deviation_of(const std::vector<double>& times);

/// Five rounds say little of their own spread. As far as the configurations spread alike, each
/// gains degrees of freedom from the others. No variance is made smaller.
void share_spread(std::vector<Deviation>& deviations);

/// `times` is not empty.
double geometric_mean(const std::vector<double>& times);

/// The variance of the median of so many rounds, over that of one.
double variance_of_median(double rounds);

}  // namespace cubscope
