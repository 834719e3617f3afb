#pragma once

#include <algorithm>
#include <cmath>

namespace cubscope {

/// The chance of any false alarm in one comparison or history.
constexpr double false_alarm_risk = 0.05;

/// Changes that are too small to matter.
struct Tolerance {
  double threshold = 0.02;
  /// Microseconds. The fixed cost of a launch differs by about 0.3 from one process to the next.
  double floor = 0.5;

  /// A call that blocks includes the host's time, which wanders by several microseconds over
  /// minutes. All the rounds of a run share that, so their spread does not show it.
  [[nodiscard]] Tolerance for_call(bool blocks) const {
    return {threshold, blocks ? 10 * floor : floor};
  }

  /// The largest share of `before` by which a time may change.
  [[nodiscard]] double share_of(double before) const { return std::max(threshold, floor / before); }

  [[nodiscard]] bool is_exceeded(double before, double after) const {
    return std::abs((after / before) - 1) > share_of(before);
  }
};

}  // namespace cubscope
