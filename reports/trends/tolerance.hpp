#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.hpp"

// Which changes in a time count. docs/comparing.md has the measurements behind these figures.

namespace cubscope {

/// The chance of any false alarm in one comparison or history.
constexpr double false_alarm_risk = 0.05;

/// A slowdown of this share counts whatever the spread.
constexpr double gross_slowdown = 0.25;

/// How far two processes may differ on the same code: by a share, or by some microseconds.
struct Allowance {
  double share = 0.06;
  double microseconds = 1.5;
  /// The microseconds are the host's, in a call that blocks. They can be a gross share of it.
  bool is_host_time = false;

  [[nodiscard]] double microseconds_in(double time) const {
    constexpr double most_share = 0.7;
    return std::min(microseconds, most_share * time);
  }

  [[nodiscard]] double share_of(double time) const {
    return std::max(share, microseconds_in(time) / time);
  }
};

/// For one configuration.
struct Tolerance {
  double threshold = 0.02;  ///< The least share that counts.
  /// The least microseconds. A launch's fixed cost differs by about 0.3 between processes.
  double floor = 0.5;
  Allowance allowance;

  /// The largest share of `before` by which a time may change.
  [[nodiscard]] double share_of(double before) const { return std::max(threshold, floor / before); }

  [[nodiscard]] bool is_exceeded(double before, double after) const {
    return std::abs((after / before) - 1) > share_of(before);
  }

  [[nodiscard]] bool is_past_allowance(double before, double after) const {
    const auto [least, most] = std::minmax(before, after);
    return is_exceeded(before, after) && most / least > 1 + allowance.share_of(least);
  }

  /// In either direction.
  [[nodiscard]] bool is_gross(double before, double after) const {
    constexpr double rounding = 1e-9;
    const auto [least, most] = std::minmax(before, after);
    return is_exceeded(before, after) && most / least > 1 + gross_slowdown - rounding &&
           (!allowance.is_host_time || is_past_allowance(before, after));
  }
};

/// `--threshold` and `--floor`.
struct ToleranceOptions {
  double threshold = Tolerance{}.threshold;
  std::optional<double> floor;

  [[nodiscard]] double launch_floor() const { return floor.value_or(Tolerance{}.floor); }

  [[nodiscard]] std::string describe() const {
    return concat("A change counts above ", 100 * threshold, "% and", floor ? " " : ", on a GPU, ",
                  launch_floor(), " us.");
  }

  [[nodiscard]] Tolerance for_call(std::string_view timing_mode, bool allocates) const {
    if (timing_mode == "host") {
      return {threshold, floor.value_or(0), {gross_slowdown, 0}};
    }
    if (timing_mode != "blocking") {
      return {threshold, launch_floor()};
    }
    // The host's time wanders by several microseconds over minutes, and cudaMalloc's by far more.
    // All the rounds of a run share that, so their spread does not show it.
    return {threshold, 10 * launch_floor(),
            allocates ? Allowance{0.2, 120, true} : Allowance{Allowance{}.share, 8, true}};
  }
};

}  // namespace cubscope
