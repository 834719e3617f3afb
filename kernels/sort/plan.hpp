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

constexpr unsigned strip_keys = 32;
constexpr unsigned tile_threads = 256;
constexpr unsigned tile_keys = strip_keys * tile_threads;

/// Up to this length, a key finds its place by counting the keys before it.
constexpr unsigned longest_tiny_segment = strip_keys;
/// Up to so many segments, every block reads all the offsets, and no lists are made.
constexpr unsigned max_unlisted_segments = tile_threads;
/// More are sorted in several batches, so that lists can have numbers of 32 bits.
constexpr std::size_t batch_segments = std::size_t{1} << 31;

/// Bins take longer segments. Floats mostly need their second count.
CUBSCOPE_HOST_DEVICE constexpr unsigned longest_for_network(std::size_t key_bytes,
                                                            bool are_floats) {
  if (key_bytes == 8) {
    return 256;
  }
  return are_floats ? 2048 : 768;
}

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
    return (tile_threads / threads() * head()) & -unit;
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
  unsigned head_threads;
  unsigned team;  ///< From `teams_in_tile` on, for a thread that is left over.
  unsigned member;

  CUBSCOPE_HOST_DEVICE static constexpr Place at(TeamClass of, unsigned tid) {
    const unsigned head_threads = of.head_threads();
    if (tid < head_threads || of.tail() == 0) {
      return {of, head_threads, tid >> (of.number / 4), tid & (of.head() - 1)};
    }
    const unsigned in_tails = tid - head_threads;
    return {of, head_threads, in_tails >> floor_log2(of.tail()),
            of.head() + (in_tails & (of.tail() - 1))};
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr unsigned tid_of(unsigned other) const {
    return other < of.head() ? (team * of.head()) + other
                             : head_threads + (team * of.tail()) + other - of.head();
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
  const int max_passes = key_bytes < 4 ? 0 : 2;
  return merge_passes(n) <= max_passes || value_bytes > widest_radix_value ? Route::merge
                                                                           : Route::radix;
}

/// Among many keys, a merge pass takes as long as a radix pass, so segments change over sooner.
/// Among fewer, one more kernel would cost more than it could save.
constexpr std::size_t min_items_for_radix_segments = std::size_t{1} << 21;

CUBSCOPE_HOST_DEVICE constexpr std::size_t longest_merged_segment(std::size_t key_bytes) {
  return std::size_t{tile_keys} << (key_bytes / 2 < 2 ? key_bytes / 2 : 2);
}

constexpr bool rows_take_radix(std::size_t rows, std::size_t length, std::size_t key_bytes,
                               std::size_t value_bytes) {
  return route_for(length, key_bytes, value_bytes) == Route::radix ||
         (value_bytes <= widest_radix_value && rows * length >= min_items_for_radix_segments &&
          length > longest_merged_segment(key_bytes));
}

/// Of segments whose lengths the host does not know. Two kernels that find nothing to do would take
/// a few percent of the time for short ones. But narrow keys need the radix sort the most.
constexpr bool segments_take_radix(std::size_t items, std::size_t segments, std::size_t key_bytes) {
  return items >= min_items_for_radix_segments &&
         (key_bytes <= 2 || items / segments > tile_keys / 2);
}

constexpr unsigned max_digits = 8;
constexpr unsigned digit_bits = 8;
constexpr unsigned digit_bins = 1U << digit_bits;

/// Of a thread in a radix pass, where `item_bytes` is the wider of key and value. Larger tiles
/// write longer runs, which spares L2; the limit is the shared memory of the smallest GPU.
constexpr unsigned radix_items(std::size_t item_bytes, bool small_tiles) {
  const std::size_t fitting = (52 << 10) / digit_bins / item_bytes;
  // More than 40 have bins that outgrow the warps' counts, whose place they take.
  const std::size_t large = item_bytes <= 4 ? 48 : 40;
  return static_cast<unsigned>(std::min(fitting, small_tiles ? 16 : large));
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

/// The most tiles that any GPU cuts up to n items in so many `segments` into.
constexpr std::size_t max_radix_tiles(std::size_t n, std::size_t segments, std::size_t item_bytes) {
  const std::size_t in_small = std::min(n, max_in_small_tiles(item_bytes, max_multiprocessors));
  return segments +
         std::max(divide_up(in_small, std::size_t{digit_bins} * radix_items(item_bytes, true)),
                  divide_up(n, std::size_t{digit_bins} * radix_items(item_bytes, false)));
}

CUBSCOPE_HOST_DEVICE constexpr int count_digits(unsigned digits) {
  int count = 0;
  for (; digits != 0; digits &= digits - 1) {
    ++count;
  }
  return count;
}

/// The digits that get a radix pass, as a bit for each, given those in which the keys differ. A
/// pass over any other is a copy. Every sort needs one, as keys or values may have to move; and one
/// in place an even number, as a pass cannot write over what it reads.
CUBSCOPE_HOST_DEVICE constexpr unsigned digits_with_passes(unsigned differing, bool in_place) {
  const unsigned needed = differing == 0 ? 1 : differing;
  // `needed + 1` has the lowest digit that is not needed.
  return in_place && count_digits(needed) % 2 != 0 ? needed | (needed + 1) : needed;
}

/// Pairs of keys collide as often as a key's bucket is large, as in the birthday problem.
struct Sample {
  const unsigned long long*
      collisions;            ///< For each digit, the pairs that agree from the top down to it.
  unsigned long long pairs;  ///< 0 if there is no sample.
  std::size_t length;

  /// How many keys a key finds in its bucket on average, after passes over the digits from `digit`
  /// up.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr float bucket_size(unsigned digit) const {
    return static_cast<float>(collisions[digit]) * static_cast<float>(length) /
           static_cast<float>(pairs);
  }
};

/// Buckets are listed for windows of up to so many keys, which leaves a tile room for the last.
constexpr unsigned max_window_keys = 6656;
constexpr unsigned max_runs_in_window = 3;

/// A tile has up to two windows. A segment's bins have a run for each warp, and up to five more for
/// each group that is too long for one, which is at least half a tile.
constexpr std::size_t max_runs(std::size_t tiles, std::size_t segments) {
  return (16 * tiles) + (digit_bins / warp_threads * segments);
}

struct RadixPlan {
  std::uint8_t digits;  ///< A bit for each that gets a pass.
  /// Its passes then start by writing to the alternate array, and may end in either.
  bool leaves_buckets;
};

/// The fewest leading digits that leave buckets for a tile, if that spares enough passes and bins
/// can sort the rest. Any plan gives the right result: a bucket that is too long is merged. With
/// the bound on their mean size, those merges take less than one pass.
CUBSCOPE_HOST_DEVICE constexpr RadixPlan plan_passes(unsigned differing, bool in_place,
                                                     bool small_tiles, const Sample& sample,
                                                     std::size_t key_bytes) {
  constexpr float max_bucket_size = 5800;
  for (unsigned digit = max_digits; sample.pairs != 0 && digit-- > 2;) {
    const unsigned leading = differing >> digit << digit;
    if (leading != 0 && sample.bucket_size(digit) <= max_bucket_size) {
      // The search for the buckets of several digits takes as long as a pass over small tiles.
      const int min_spared = small_tiles && count_digits(leading) > 1 ? 3 : 2;
      // Bins tell keys apart by about two more digits.
      const bool bins_serve = sample.bucket_size(digit - 2) <= static_cast<float>(3 * key_bytes);
      // Keys that need more than three have so few bits to a digit that they would crowd.
      if (bins_serve && count_digits(leading) <= 3 &&
          count_digits(differing ^ leading) >= min_spared) {
        return {static_cast<std::uint8_t>(leading), true};
      }
      break;
    }
  }
  return {static_cast<std::uint8_t>(digits_with_passes(differing, in_place)), false};
}

}  // namespace cubscope::kernels::sort
