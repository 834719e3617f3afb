#include "bench/timing/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "reports/model/statistics.hpp"

namespace cubscope {
namespace {

double round_to_nanoseconds(double microseconds) { return std::round(microseconds * 1e3) / 1e3; }

/// Starts again and returns false if the sample's mode is not that of those before it.
bool record(Samples& samples, Sample sample) {
  const bool same_mode = samples.times.empty() || sample.mode == samples.mode;
  if (!same_mode) {
    samples = {};
  }
  samples.mode = sample.mode;
  samples.times.push_back(round_to_nanoseconds(sample.microseconds));
  samples.call_times.push_back(round_to_nanoseconds(sample.call_microseconds));
  return same_mode;
}

}  // namespace

std::optional<StopReason> StoppingRule::decide(const std::vector<double>& times,
                                               Seconds elapsed) const {
  const std::size_t count = times.size() + 1;
  if (count >= min_samples &&
      median_interval(times).half_width() <=
          std::max(relative_half_width * median(times), absolute_half_width)) {
    return StopReason::precision;
  }
  if (count >= max_samples) {
    return StopReason::samples;
  }
  if (count >= min_samples_past_time_limit &&
      (elapsed >= time_limit || (give_up_above && std::ranges::min(times) > *give_up_above))) {
    return StopReason::time;
  }
  return std::nullopt;
}

Samples collect_samples(const std::function<Sample(bool is_last)>& take, const StoppingRule& rule) {
  Samples samples;
  Stopwatch stopwatch;
  for (;;) {
    const std::optional<StopReason> reason = rule.decide(samples.times, stopwatch.elapsed());
    if (!record(samples, take(reason.has_value()))) {
      stopwatch = {};
    } else if (reason) {
      samples.stopped_by = *reason;
      return samples;
    }
  }
}

}  // namespace cubscope
