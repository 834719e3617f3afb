#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/merge.hpp"
#include "reports/model/setup.hpp"
#include "reports/trends/folders.hpp"
#include "reports/trends/kernel_changes.hpp"
#include "reports/trends/ratio.hpp"
#include "reports/trends/selection.hpp"

// Two runs compared: a ruling on each configuration, and the gate's answer.

namespace cubscope {

/// From the gravest down.
enum class Ruling : std::uint8_t {
  failed,   ///< Now invalid, crashed or timed out.
  missing,  ///< It had a time, and has no entry now.
  skipped,  ///< It had a time.
  slower,
  inconclusive,
  faster,
  removed,  ///< Missing, and allowed to be.
  added,    ///< It has a time, and had none.
  same,
  unmeasured,  ///< It had no time, and nothing new is wrong.
};

template <>
struct EnumNames<Ruling> {
  static constexpr std::array values{"failed", "missing", "skipped", "slower", "inconclusive",
                                     "faster", "removed", "added",   "same",   "unmeasured"};
};

struct ComparedCase {
  std::string name;
  std::string family;
  Ruling ruling = Ruling::unmeasured;
  bool fails = false;         ///< Whether it fails the gate.
  bool is_in_doubt = false;   ///< Inconclusive, and too slow to pass.
  bool is_reference = false;  ///< A host variant timed beside GPU ones, whose time does not gate.
  bool is_accepted = false;   ///< By the user. It has its ruling, and no part in the answer.
  std::optional<double> base_time;
  std::optional<double> new_time;
  std::optional<double> ratio;
  std::optional<Interval> interval;
  std::optional<double> not_excluded;  ///< The largest ratio that the rounds leave possible.
  std::optional<double> tolerance;     ///< The share by which it may change.
  std::size_t base_rounds = 0;
  std::size_t new_rounds = 0;
  std::string remark;  ///< The cause, or what would settle it.
  /// Where both sides have kernels; for an added case, against its counterpart in the base.
  std::vector<KernelChange> kernels;
  std::string explanation;  ///< Of a time that moved, by those kernels.

  /// Whether its time counts, for a pass as for a failure.
  [[nodiscard]] bool is_gated() const { return !is_reference && !is_accepted; }
};

struct GateOptions {
  ToleranceOptions tolerance;
  bool allow_removed = false;
  bool gates = true;  ///< Otherwise the runs are only shown side by side.
  std::vector<AcceptPattern> accepted;
  std::optional<std::string> filter;  ///< What the runs were narrowed by.
};

enum class GateAnswer : std::uint8_t { passed, failed, no_verdict, not_gated };

template <>
struct EnumNames<GateAnswer> {
  static constexpr std::array values{"passed", "failed", "no-verdict", "not-gated"};
};

struct Comparison {
  std::string base_name;
  std::string new_name;
  GateOptions options;
  bool gates_times = true;  ///< Not between unlike runs.
  std::vector<Difference> differences;
  std::vector<std::string> faults;     ///< Of the new run as a whole. Each fails the gate.
  std::vector<std::string> obstacles;  ///< Why finding nothing wrong would be no pass.
  std::vector<std::string> notes;
  std::vector<std::string> unmatched;  ///< The patterns that accepted nothing.
  std::size_t base_runs = 0;           ///< Of a rolling base.
  std::vector<ComparedCase> cases;     ///< The gravest first, and then the largest change.
  std::vector<ComparedCase> wholes;    ///< All configurations as one, and all sites.

  [[nodiscard]] GateAnswer answer() const;
  /// Whether anything has a time on both sides.
  [[nodiscard]] bool has_ratio() const;
};

/// Throws `UsageError` if an accepted pattern is neither a name nor a regular expression.
Comparison compare(const NamedResults& base, const NamedResults& latest, const GateOptions& options,
                   const Folders& folders = {});

}  // namespace cubscope
