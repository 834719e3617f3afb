#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/sizes.hpp"

// What the host decides for a call, and the kernels follow.

namespace cubscope::kernels::topk {

constexpr unsigned max_team_threads = 1024;
constexpr unsigned span_threads = 512;
/// A thread starts this many loads before it uses the first.
constexpr unsigned loads_in_flight = 4;
constexpr unsigned tiny_keys_per_lane[] = {4, 8, 12, 16, 24, 32};
constexpr unsigned longest_tiny_row = 1024;
constexpr int max_stages = 10;

/// With four bins a thread, a digit has 11 bits.
constexpr unsigned radix_threads = 512;
constexpr unsigned radix_warps = radix_threads / warp_threads;
constexpr std::size_t sieve_entry_bytes = 2;
constexpr std::size_t radix_digit_bytes = (std::size_t{16} * radix_threads) + 32;

constexpr int radix_digits(std::size_t key_bytes) {
  return static_cast<int>(divide_up(8 * key_bytes, 11));
}

enum class Route : std::uint8_t { tiny_rows, short_rows, long_rows, few_rows, large_k };

/// One selection of k among the maxima of runs of keys.
struct Stage {
  int run_log2;
  int fan_log2;          ///< A run of the stage before has 2^this of these; 0 in the first.
  std::uint32_t runs;    ///< How many it selects among, padded to whole vectors.
  std::uint32_t stored;  ///< How many maxima of this length a row has in scratch; 0 for none.
  std::uint32_t offset;  ///< Where those start in the row's scratch.
};

struct Plan {
  Route route;
  unsigned threads;          ///< In a team.
  std::uint32_t team_bytes;  ///< Of shared memory.
  std::uint32_t most_runs;   ///< In any stage.
  Stage stages[max_stages];  ///< Up to the one whose runs are single keys.

  int stored_stages;
  std::uint32_t stored_per_row;
  /// Where the whole GPU reads a row, a block takes a span of 2^`span_log2` keys.
  int span_log2;
  std::uint32_t spans;
  std::uint32_t row_steps;  ///< Of a block over a whole row, for a large k.
  std::size_t scratch_bytes;
};

}  // namespace cubscope::kernels::topk
