#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "reports/results.hpp"
#include "reports/trends/tolerance.hpp"

// Whether one configuration's time has changed. docs/comparing.md gives the method.

namespace cubscope {

enum class Speed : std::uint8_t { slower, faster, same, inconclusive };

struct TimeRatio {
  Speed speed = Speed::inconclusive;
  double base_time = 0;  ///< The geometric mean of the rounds that count.
  double new_time = 0;
  std::optional<Interval> interval;  ///< Of the ratio; none from one round a side.
  std::size_t outliers = 0;          ///< Rounds that do not count.
  std::optional<int> rounds_needed;  ///< On each side, to settle an inconclusive one.

  [[nodiscard]] double ratio() const { return new_time / base_time; }
};

/// The interval is widened for `configurations` such tests. Neither side is empty.
TimeRatio compare_rounds(const std::vector<Round>& base, const std::vector<Round>& latest,
                         const Tolerance& tolerance, std::size_t configurations);

}  // namespace cubscope
