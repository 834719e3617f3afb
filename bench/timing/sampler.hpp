#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bench/timing/stopwatch.hpp"
#include "bench/timing/timer.hpp"
#include "core/text.hpp"

namespace cubscope {

enum class StopReason : std::uint8_t { precision, time, samples };

template <>
struct EnumNames<StopReason> {
  static constexpr std::array values{"precision", "time", "samples"};
};

/// Stops when the 95% interval of the median is narrow enough, or when a limit is reached.
struct StoppingRule {
  double relative_half_width = 0.002;
  double absolute_half_width = 0.02;  ///< Microseconds; events resolve little better.
  std::size_t min_samples = 15;
  std::size_t max_samples = 300;
  Seconds time_limit{0.25};
  std::size_t min_samples_past_time_limit = 3;
  /// Microseconds. A search has no use for the exact time of what is slower in every sample.
  std::optional<double> give_up_above;

  /// `times` counts as one more than it holds, since a last sample follows the decision.
  [[nodiscard]] std::optional<StopReason> decide(const std::vector<double>& times,
                                                 Seconds elapsed) const;
};

struct Samples {
  std::vector<double> times;  ///< Microseconds, to the nanosecond.
  std::vector<double> call_times;
  TimingMode mode = TimingMode::host;
  StopReason stopped_by = StopReason::precision;
};

/// Calls `take(false)` until the rule is met and then `take(true)`, for the sample whose result
/// will be validated. All the samples returned were taken in one mode.
Samples collect_samples(const std::function<Sample(bool is_last)>& take,
                        const StoppingRule& rule = {});

}  // namespace cubscope
