#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "core/key_bits.hpp"

namespace cubscope {

inline constexpr std::array kernel_key_types{
    KeyType::f32, KeyType::u32, KeyType::i32, KeyType::f16, KeyType::bf16,
    KeyType::u16, KeyType::i16, KeyType::f64, KeyType::u64, KeyType::i64};

/// Rows on which selections and sorts have been known to go wrong.
enum class Pattern : std::uint8_t {
  any_bits,
  heavy_ties,
  mostly_minus_infinity,
  zeros_and_nans,
  winners_together,
  periodic_spikes,
  just_above_one,
  ascending,
  descending,
  all_equal_extreme,
  /// A few values of a high field, each above a low field that leaves a gap.
  two_fields,
  /// Some 20,000 share their leading byte or two.
  one_long_bucket,
  /// A thousand values, and a few keys far from them.
  crowd_and_outliers,
};
constexpr unsigned pattern_count = 13;

using Random = std::mt19937_64;

/// From 1 to `limit`, with each order of magnitude as likely.
inline std::size_t size_up_to(std::size_t limit, Random& random) {
  const double exponent = std::uniform_real_distribution()(random);
  return std::min(limit, static_cast<std::size_t>(std::pow(limit + 1, exponent)));
}

/// The raw bits of a row. Integers get the bits of a float of their width, extremes included.
inline std::vector<std::uint64_t> make_row(Pattern pattern, KeyType type, std::size_t n,
                                           std::size_t k, Random& random) {
  const std::uint64_t all = low_bits(bit_width(type));
  const std::uint64_t sign = sign_bit(type);
  const std::uint64_t infinity = is_float(type) ? infinity_bits(type) : 0;
  const std::array edges{
      std::uint64_t{0},     sign, all, sign - 1, infinity, sign | infinity, infinity + 1,
      (sign | infinity) + 1};
  const std::uint64_t extreme = edges.at(random() % 4);
  const std::size_t first_winner = random() % (n - k + 1);
  const std::size_t period = std::size_t{2} << (random() % 12);
  // As a float, 1 and the 24.5% of its binade that follow.
  const std::uint64_t one = is_float(type) ? (infinity >> 1) & infinity : sign / 2;
  const std::uint64_t above_one = low_bits(digits(type) - 1) / 200 * 49;
  const auto width = static_cast<unsigned>(bit_width(type));
  const std::uint64_t high_values = 2 + (random() % 30);
  const auto gap =
      static_cast<unsigned>(std::min<std::uint64_t>(width - 1, 9 + (random() % (width / 2))));
  const unsigned shared_bits = std::min(width - 1, n > 1'400'000 ? 16U : 8U);
  const auto spike_if = [&](bool is_spike) {
    return is_spike ? (sign / 2) + (random() % 64) + (random() & sign) : random() % 64;
  };

  const auto key_at = [&](std::size_t i) -> std::uint64_t {
    switch (pattern) {
      case Pattern::any_bits:
        return random();
      case Pattern::heavy_ties:
        return one + (random() % 3);
      case Pattern::mostly_minus_infinity:
        return random() % n < k / 2 ? random() : sign | infinity;
      case Pattern::zeros_and_nans:
        return edges.at(random() % (random() % n < k ? edges.size() : 2));
      case Pattern::winners_together:
        return spike_if(i - first_winner < k);
      case Pattern::periodic_spikes:
        return spike_if(i % period == period / 2);
      case Pattern::just_above_one:
        return one + (is_float(type) ? random() % (above_one + 1) : random() % 4096);
      case Pattern::ascending:
        return i;
      case Pattern::descending:
        return n - i;
      case Pattern::two_fields:
        return ((random() % high_values) << (width - 5)) | (random() & (all >> gap));
      case Pattern::one_long_bucket:
        return random() % n < 20'000 ? (sign / 2) | (random() & (all >> shared_bits)) : random();
      case Pattern::crowd_and_outliers:
        return random() % 100 == 0 ? random() : 1 + (random() % 1000);
      default:
        return extreme;
    }
  };
  std::vector<std::uint64_t> row(n);
  for (std::size_t i = 0; i < n; ++i) {
    row[i] = key_at(i) & all;
  }
  return row;
}

}  // namespace cubscope
