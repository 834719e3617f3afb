#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/text.hpp"
#include "reports/trends/ramp.hpp"
#include "reports/trends/tolerance.hpp"

// Where one configuration's times changed their level. docs/history.md gives the method.

namespace cubscope {

constexpr std::size_t min_runs_for_trend = 4;

/// A normal standard deviation, over the median distance between two draws.
constexpr double deviation_per_median_move = 1.048;

enum class ChangeKind : std::uint8_t {
  step,
  drift,
  unconfirmed,  ///< The last run or two stand apart, which may yet be a step or a disturbance.
};

template <>
struct EnumNames<ChangeKind> {
  static constexpr std::array values{"step", "drift", "unconfirmed"};
};

struct LevelChange {
  ChangeKind kind = ChangeKind::step;
  std::size_t from = 0;  ///< The last time at the old level.
  std::size_t to = 0;    ///< The first at the new.
  double before = 0;
  double after = 0;
};

/// In order. The test is made stricter for `series` such searches.
std::vector<LevelChange> find_level_changes(const std::vector<double>& times,
                                            const Tolerance& tolerance, std::size_t series);

/// The levels of a gate's base, in order; `values` are logarithms without spikes. A step that is
/// missed here hides a regression, so one run can be a level, and the risk is not divided among
/// series. Unless `is_noise_known`, the spread within the levels must bear a step out too.
std::vector<Stretch> split_into_levels(const std::vector<double>& values,
                                       const Tolerance& tolerance, double noise,
                                       bool is_noise_known);

/// The straight line on which the last four logarithms or more lie, if they plainly do.
std::optional<Ramp> find_last_drift(const std::vector<double>& values, const Tolerance& tolerance);

}  // namespace cubscope
