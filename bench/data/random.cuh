#pragma once

#include <cmath>
#include <cstdint>

#include "core/hash.hpp"
#include "core/host_device.hpp"
#include "core/key_bits.hpp"

namespace cubscope {

/// One element's own stream of random numbers. It uses only operations that IEEE 754 rounds
/// exactly, because the host's and the device's `log` differ in the last bit.
class Random {
 public:
  CUBSCOPE_HOST_DEVICE Random(std::uint64_t seed, std::uint64_t index) : state_(mix(seed, index)) {}

  CUBSCOPE_HOST_DEVICE std::uint64_t word() { return state_ = mix(state_); }

  /// A multiple of 2^-digits in [0, 1).
  CUBSCOPE_HOST_DEVICE double unit(int digits = 53) {
    return static_cast<double>(word() >> (64 - digits)) / static_cast<double>(1ULL << digits);
  }

  /// Standard normal, by Marsaglia's polar method.
  CUBSCOPE_HOST_DEVICE double normal() {
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
      const double x = (2 * unit()) - 1;
      const double y = (2 * unit()) - 1;
      const double squared_radius = (x * x) + (y * y);
      if (squared_radius > 0 && squared_radius < 1) {
        return x * sqrt(-2 * portable_log(squared_radius) / squared_radius);
      }
    }
    return 0;
  }

  /// A rank below 2^octaves, with probability proportional to 1 / rank. Every octave is proposed
  /// equally often, and rejection shapes it.
  CUBSCOPE_HOST_DEVICE std::uint64_t zipf(int octaves) {
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
      const std::uint64_t start = 1ULL << (word() % static_cast<std::uint64_t>(octaves));
      const std::uint64_t rank = start | (word() & (start - 1));
      if (unit() * static_cast<double>(rank) < static_cast<double>(start)) {
        return rank;
      }
    }
    return 1;
  }

 private:
  /// Each attempt succeeds more often than not, so this bound is never felt.
  static constexpr int max_attempts = 64;

  /// For a positive, normal `x`, by the series of 2 atanh((m - 1) / (m + 1)) with m in [0.75, 1.5).
  CUBSCOPE_HOST_DEVICE static double portable_log(double x) {
    const auto exponent = static_cast<std::int64_t>(raw_bits(x) - raw_bits(0.75)) >> 52;
    const auto m =
        from_raw_bits<double>(raw_bits(x) - (static_cast<std::uint64_t>(exponent) << 52));
    const double t = (m - 1) / (m + 1);
    double series = 0;
    for (int power = 21; power > 0; power -= 2) {
      series = (series * (t * t)) + (1.0 / power);
    }
    return (2 * t * series) + (static_cast<double>(exponent) * M_LN2);
  }

  std::uint64_t state_;
};

}  // namespace cubscope
