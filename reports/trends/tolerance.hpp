#pragma once

#include <algorithm>
#include <optional>
#include <string>

// Which changes in a time count. docs/comparing.md has the measurements behind these figures.

namespace cubscope {

struct Measurement;

/// The chance of any false alarm in one comparison or history.
constexpr double false_alarm_risk = 0.05;

/// A slowdown of this share does not pass, though the rounds may not settle it.
constexpr double large_slowdown = 0.1;

/// A slowdown of this share fails whatever the spread.
constexpr double gross_slowdown = 0.25;

/// How far two processes differ on the same code: by a share, or by some microseconds.
struct Spread {
  double share = 0;
  double microseconds = 0;
  double most_share = 0.7;  ///< That the microseconds may be of a time.

  [[nodiscard]] double share_of(double time) const {
    return std::max(share, std::min(microseconds / time, most_share));
  }
};

/// For one configuration. The defaults are those of a launch on a GPU.
struct Tolerance {
  double threshold = 0.02;  ///< The least share that counts.
  /// The least microseconds. A launch's fixed cost differs by about 0.3 between processes.
  double floor = 0.5;
  Spread measured{0.021, 0.75};  ///< The most that was seen for this kind of time.
  Spread allowance{0.06, 1.5};   ///< That with a margin, so that a single round can fail.
  double gross = gross_slowdown;
  /// The spread is the host's, in a call that blocks. It can be a gross share of the call.
  bool is_host_time = false;
  bool is_users_threshold = false;
  bool is_users_allowance = false;

  /// The largest share of `before` by which a time may change.
  [[nodiscard]] double share_of(double before) const { return std::max(threshold, floor / before); }

  // These three are true of a change in either direction.
  [[nodiscard]] bool is_exceeded(double before, double after) const;
  [[nodiscard]] bool is_past_allowance(double before, double after) const;
  [[nodiscard]] bool is_gross(double before, double after) const;

  /// Whether an estimate of `after` is too slow to pass.
  [[nodiscard]] bool is_large(double before, double after) const;
  /// Whether the fastest sample of a call that blocks has become slower than the host explains.
  [[nodiscard]] bool is_past_quiet_host(double before, double after) const;
};

/// `--threshold`, `--floor` and `--allowance`.
struct ToleranceOptions {
  double threshold = Tolerance{}.threshold;
  std::optional<double> floor;
  bool is_users_threshold = false;
  std::optional<double> allowance;  ///< A share.

  [[nodiscard]] double launch_floor() const { return floor.value_or(Tolerance{}.floor); }
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] Tolerance for_time(const Measurement& measured) const;
};

}  // namespace cubscope
