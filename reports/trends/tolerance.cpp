#include "reports/trends/tolerance.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "reports/model/results.hpp"

// The spread to allow for each kind of time, and the tests of a change against it.

namespace cubscope {
namespace {

bool is_at_least(double share, double before, double after) {
  constexpr double rounding = 1e-9;
  return after / before > 1 + share - rounding;
}

/// What a kind of time has beyond a plain launch, in microseconds or from cudaMalloc, shrinks in
/// proportion on a quieter runner, and stays on a noisier one.
void allow(Tolerance& tolerance, double share, double scale) {
  // The whole weighs each time by the inverse of its spread.
  constexpr double least_share = 1e-6;
  for (Spread* spread : {&tolerance.measured, &tolerance.allowance}) {
    spread->share = std::max({share, scale * spread->share, least_share});
    spread->microseconds *= scale;
  }
  tolerance.gross = std::max(gross_slowdown, share);
  tolerance.is_users_allowance = true;
}

}  // namespace

bool Tolerance::is_exceeded(double before, double after) const {
  return std::abs((after / before) - 1) > share_of(before);
}

bool Tolerance::is_past_allowance(double before, double after) const {
  const auto [least, most] = std::minmax(before, after);
  return is_exceeded(before, after) && most / least > 1 + allowance.share_of(least);
}

bool Tolerance::is_gross(double before, double after) const {
  const auto [least, most] = std::minmax(before, after);
  return is_exceeded(before, after) && is_at_least(gross, least, most) &&
         (!is_host_time || is_past_allowance(before, after));
}

bool Tolerance::is_large(double before, double after) const {
  const double least = is_users_threshold ? 0 : std::max(large_slowdown, measured.share_of(before));
  return is_exceeded(before, after) && is_at_least(least, before, after);
}

bool Tolerance::is_past_quiet_host(double before, double after) const {
  return is_exceeded(before, after) &&
         is_at_least(is_users_threshold ? 0 : large_slowdown, before, after);
}

std::string ToleranceOptions::describe() const {
  return concat("A change counts above ", 100 * threshold, "% and",
                floor ? " " : ", for a launch on a GPU, ", launch_floor(), " us.",
                allowance ? concat(" Processes may differ by ", 100 * *allowance, "%.") : "");
}

Tolerance ToleranceOptions::for_time(const Measurement& measured) const {
  Tolerance tolerance{
      .threshold = threshold, .floor = launch_floor(), .is_users_threshold = is_users_threshold};
  const std::string& mode = measured.timing_mode;
  constexpr double shortest_launch = 2;
  const bool is_on_host =
      mode == "host" || (mode == "manual" && measured.real_time < shortest_launch);
  if (is_on_host) {
    tolerance.floor = floor.value_or(0);
    tolerance.measured = tolerance.allowance = {gross_slowdown};
  } else if (mode == "net") {
    // The launch has been subtracted. What is left is the sampler's resolution.
    tolerance.floor = floor.value_or(0.02);
    tolerance.measured.microseconds = 0.02;
    tolerance.allowance.microseconds = 0.05;
  } else if (mode == "blocking") {
    // The host's time wanders by several microseconds over minutes, and cudaMalloc's by far more.
    // All the rounds of a run share that, so their spread does not show it.
    const bool allocates = measured.device_allocations != 0;
    tolerance.floor *= 10;
    tolerance.measured = allocates ? Spread{0.2, 165} : Spread{tolerance.measured.share, 12};
    tolerance.allowance =
        allocates ? Spread{0.22, 200, 0.9} : Spread{tolerance.allowance.share, 15};
    tolerance.is_host_time = true;
  } else if (mode == "observed") {
    // A site's total. Its first call is cold, and so is less steady than the others.
    const double launches = static_cast<double>(measured.iterations) + 3;
    tolerance.floor *= launches;
    tolerance.measured.microseconds *= launches;
    tolerance.allowance.microseconds *= launches;
  }
  if (allowance) {
    allow(tolerance, *allowance,
          is_on_host ? 0 : std::min(*allowance / Tolerance{}.allowance.share, 1.0));
  }
  return tolerance;
}

}  // namespace cubscope
