#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "../common/sizes.hpp"

// How the sorts cut up their work. A thread holds a strip of a segment: neighbouring keys, as in
// CUB's blocked arrangement. A team of threads holds the segment, and a block holds a tile of equal
// teams. A segment longer than a tile is sorted in pieces, which are then merged.

namespace cubscope::kernels::sort {

constexpr std::int64_t max_items = std::int64_t{1} << 36;

/// Of a block that waits for another: seconds' worth. Only scratch that something else overwrites
/// can cause so long a wait.
constexpr unsigned max_tries = 1U << 24;

constexpr unsigned strip_keys = 32;
constexpr unsigned tile_threads = 256;
constexpr unsigned tile_keys = strip_keys * tile_threads;

/// Up to this length, a key finds its place by counting the keys before it.
constexpr unsigned longest_tiny_segment = strip_keys;
/// Up to so many segments, every block reads all the offsets, and no lists are made.
constexpr unsigned max_unlisted_segments = tile_threads;
/// More are sorted in several batches, so that lists can have numbers of 32 bits.
constexpr std::size_t batch_segments = std::size_t{1} << 31;

/// A team is a head of a power of two, and a tail of none, an eighth, a quarter or half as many.
/// Heads and tails sit in different warps, so that all lanes of a warp take the same steps.
struct TeamClass {
  static constexpr unsigned count = (4 * floor_log2(tile_threads)) + 1;

  unsigned number;  ///< Four times the head's exponent, plus which of the four tails it has.

  /// That of the smallest team that holds 1 to `tile_keys` keys.
  CUBSCOPE_HOST_DEVICE static constexpr TeamClass for_length(unsigned length) {
    const unsigned strips = (length + strip_keys - 1) / strip_keys;
    TeamClass found{4U * floor_log2(strips)};
    while (found.threads() < strips) {
      ++found.number;
    }
    return found;
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned head() const { return 1U << (number / 4); }
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned tail() const {
    return number % 4 == 0 ? 0 : head() >> (4 - (number % 4));
  }
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned threads() const { return head() + tail(); }

  /// The threads of all heads, which fill whole warps.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned head_threads() const {
    const unsigned unit = head() < warp_threads ? warp_threads : head();
    return tile_threads / threads() * head() / unit * unit;
  }
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned teams_in_tile() const {
    return head_threads() >> (number / 4);
  }

  /// The most segments of this class that `items` can be cut into.
  [[nodiscard]] constexpr std::size_t max_segments_in(std::size_t items) const {
    const unsigned smaller = number == 0 ? threads() : TeamClass{number - 1}.threads();
    return smaller == threads() ? 0 : items / ((smaller * strip_keys) + 1);
  }
};

/// Who a thread is in a tile, given its `tid`: its logical index there, which is `threadIdx.x`
/// rotated by whole warps. All heads come first, and then all tails.
struct Place {
  TeamClass of;
  unsigned team;  ///< From `teams_in_tile` on, for a thread that is left over.
  unsigned member;

  CUBSCOPE_HOST_DEVICE static constexpr Place at(TeamClass of, unsigned tid) {
    if (tid < of.head_threads() || of.tail() == 0) {
      return {of, tid / of.head(), tid % of.head()};
    }
    const unsigned in_tails = tid - of.head_threads();
    return {of, in_tails / of.tail(), of.head() + (in_tails % of.tail())};
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr bool has_team() const {
    return team < of.teams_in_tile();
  }
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned tid_of(unsigned other) const {
    return other < of.head() ? (team * of.head()) + other
                             : of.head_threads() + (team * of.tail()) + other - of.head();
  }
};

CUBSCOPE_HOST_DEVICE constexpr std::size_t pieces_of(std::size_t length) {
  return divide_up(length, tile_keys);
}

CUBSCOPE_HOST_DEVICE constexpr int merge_passes(std::size_t length) {
  return ceil_log2(pieces_of(length));
}

/// How a whole array is sorted.
enum class Route : std::uint8_t { one_block, merge, radix };

CUBSCOPE_HOST_DEVICE constexpr unsigned one_block_keys(std::size_t key_bytes) {
  return tile_threads * (key_bytes <= 4 ? 19 : 9);
}

/// A radix pass has no room for wider values.
constexpr std::size_t widest_radix_value = 128;

/// A merge pass takes about half as long as a radix pass, but their number grows with n, and not
/// with the key's width.
constexpr Route route_for(std::size_t n, std::size_t key_bytes, std::size_t value_bytes) {
  if (n <= one_block_keys(key_bytes)) {
    return Route::one_block;
  }
  const int max_passes = std::array{0, 3, 5}[key_bytes / 4];
  return merge_passes(n) <= max_passes || value_bytes > widest_radix_value ? Route::merge
                                                                           : Route::radix;
}

constexpr unsigned digit_bits = 8;
constexpr unsigned digit_bins = 1U << digit_bits;

/// Of a thread in a radix pass, where `item_bytes` is the wider of key and value. Larger tiles
/// write longer runs, which spares L2; the limit is the shared memory of the smallest GPU.
constexpr unsigned radix_items(std::size_t item_bytes, bool small_tiles) {
  const std::size_t fitting = (52 << 10) / digit_bins / item_bytes;
  return static_cast<unsigned>(std::min<std::size_t>(fitting, small_tiles ? 16 : 48));
}

/// Large tiles would leave some of so many multiprocessors idle.
constexpr std::size_t max_in_small_tiles(std::size_t item_bytes, unsigned multiprocessors) {
  return (std::size_t{multiprocessors} * digit_bins * radix_items(item_bytes, false)) - 1;
}

/// A larger GPU counts as one of this size, so that scratch is the same on all.
constexpr unsigned max_multiprocessors = 192;

constexpr bool takes_small_tiles(std::size_t n, std::size_t item_bytes, const Device& device) {
  return n <= max_in_small_tiles(item_bytes, std::min(device.multiprocessors, max_multiprocessors));
}

/// The most tiles that any GPU cuts up to n items into.
constexpr std::size_t max_radix_tiles(std::size_t n, std::size_t item_bytes) {
  const std::size_t in_small = std::min(n, max_in_small_tiles(item_bytes, max_multiprocessors));
  return std::max(divide_up(in_small, std::size_t{digit_bins} * radix_items(item_bytes, true)),
                  divide_up(n, std::size_t{digit_bins} * radix_items(item_bytes, false)));
}

/// The digits that get a radix pass, as a bit for each, given those in which the keys differ. A
/// pass over any other is a copy. Every sort needs one, as keys or values may have to move; and one
/// in place an even number, as a pass cannot write over what it reads.
CUBSCOPE_HOST_DEVICE constexpr unsigned digits_with_passes(unsigned differing, bool in_place) {
  const unsigned needed = differing == 0 ? 1 : differing;
  bool is_odd = false;
  for (unsigned rest = needed; rest != 0; rest &= rest - 1) {
    is_odd = !is_odd;
  }
  // `needed + 1` has the lowest digit that is not needed.
  return in_place && is_odd ? needed | (needed + 1) : needed;
}

}  // namespace cubscope::kernels::sort
