#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "reports/model/results.hpp"
#include "reports/trends/tolerance.hpp"

// Whether times have changed. docs/comparing.md gives the method.

namespace cubscope {

enum class Speed : std::uint8_t { slower, faster, same, inconclusive };

/// What decided the speed.
enum class Basis : std::uint8_t {
  interval,
  allowance,  ///< For the spread between processes.
  size,       ///< A gross slowdown needs no other evidence.
};

struct TimeRatio {
  Speed speed = Speed::inconclusive;
  double base_time = 0;  ///< The geometric mean of the rounds that count.
  double new_time = 0;
  std::optional<Interval> interval;  ///< Of the ratio; none from one round a side.
  Basis basis = Basis::interval;
  std::size_t outliers = 0;          ///< Rounds that do not count.
  std::optional<int> rounds_needed;  ///< On each side, to settle an inconclusive one.

  [[nodiscard]] double ratio() const { return new_time / base_time; }
};

/// One configuration's rounds in two runs. Neither side is empty.
struct Contest {
  std::vector<Round> base;
  std::vector<Round> latest;
  Tolerance tolerance;
};

/// One for each. Their intervals hold together with the confidence of `false_alarm_risk`.
std::vector<TimeRatio> compare_rounds(const std::vector<Contest>& contests);

}  // namespace cubscope
