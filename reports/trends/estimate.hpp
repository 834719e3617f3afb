#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "reports/model/results.hpp"

// From rounds to a change with its standard error. Times are logarithms, so differences are ratios.

namespace cubscope {

struct Estimate {
  double base = 0;
  double shift = 0;
  double error = 0;
  double freedom = 0;  ///< The degrees of freedom of `error`.
  double rounds = 0;   ///< On the side that has fewer.

  /// Of the interval that misses the true shift with probability `risk`.
  [[nodiscard]] double half_width(double risk) const;

  /// What to expect from more rounds of the same spread.
  [[nodiscard]] Estimate with_rounds(double more) const;
};

/// What one configuration's rounds say. One round a side gives no estimate.
struct Evidence {
  std::optional<Estimate> independent;
  std::optional<Estimate> paired;  ///< From the rounds that ran in the same order.
  std::size_t outliers = 0;
};

/// Neither side is empty.
Evidence weigh_rounds(const std::vector<Round>& base, const std::vector<Round>& latest);

/// Five rounds say little of their own spread. As far as the configurations spread alike, each
/// gains degrees of freedom from the others. No error is made smaller.
void share_spread(const std::vector<Estimate*>& estimates);

}  // namespace cubscope
