#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "bin_map.cuh"
#include "crew.cuh"

// A counting sort with about a bin for each key. A key's place in its bin is then the number of
// those there that come before it. The work for a key depends on neither the piece's length nor the
// key's width, but on how many share its bin, so it gives up on keys that crowd or tie.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

template <class Arrays>
class BinSort {
  using Bits = typename Arrays::Bits;
  using Rank = typename Arrays::Rank;
  using Ranks = typename Crew<Arrays>::Ranks;
  /// Its `work` is the comparisons that the bins need: the sum of the counts' squares.
  using Sums = typename Crew<Arrays>::Sums;

 public:
  __device__ explicit BinSort(const Crew<Arrays>& crew) : crew_(crew) {}

  /// False if it gave up, which it does before it writes. The output may be the input.
  [[nodiscard]] __device__ __forceinline__ bool run() const {
    Ranks ranks = {};
    const auto range = crew_.load_ranks(ranks, [&] { clear_bins(); });
    if (range.has_minus_zero) {
      return false;
    }
    const LinearBins<Rank> linear(range.least, range.most,
                                  crew_.warps() * warp_threads * bins_per_thread);
    Sums sums = count(ranks, linear);
    if (!CUBSCOPE_SELDOM(BlockTeam::any(sums.work > (crew_.length() * max_first_load) + 1024))) {
      finish(ranks, linear, sums.keys_before);
      return true;
    }
    if (crew_.warps() * warp_keys <= longest_for_network(sizeof(Bits), true)) {
      return false;
    }
    const EqualizedBins<Rank> equalized = equalize(linear, sums.keys_before);
    sums = count(ranks, equalized.apart());
    const bool goes_on = sums.work <= (crew_.length() * max_load) + 4096;
    if (BlockTeam::any(goes_on)) {
      BinSort(crew_.idle_unless(goes_on)).finish(ranks, equalized, sums.keys_before);
    }
    return goes_on;
  }

 private:
  /// The keys that a key may find in its bin on average, before a second count or the network is
  /// quicker.
  static constexpr unsigned max_first_load = 5;
  static constexpr unsigned max_load = sizeof(Rank) == 8 ? 32 : 10;
  /// So that a key's move within its bin fits a byte.
  static constexpr unsigned max_in_bin = 127;
  /// A key is compared with so many at a time, and so with up to three past the piece.
  static constexpr int compared_at_once = 4;
  static constexpr unsigned own_vectors = bins_per_thread / 4;

  /// Counts at first, then the bins' starts, and at last their ends.
  [[nodiscard]] __device__ uint4* own_bins() const {
    return reinterpret_cast<uint4*>(crew_.bins()) + (crew_.member() * own_vectors);
  }

  template <class Map>
  [[nodiscard]] __device__ __forceinline__ bool owns_bins(const Map& map) const {
    return crew_.member() * bins_per_thread < map.size();
  }

  __device__ void clear_bins() const {
#pragma unroll
    for (unsigned i = 0; i < own_vectors; ++i) {
      own_bins()[i] = {};
    }
  }

  template <class Map>
  [[nodiscard]] __device__ __forceinline__ Sums count(const Ranks& ranks, const Map& map) const {
    unsigned* const counts = crew_.bins();
    crew_.for_each_key([&](unsigned i, int) { atomicAdd(counts + map(ranks[i]), 1); });
    crew_.sync();
    unsigned keys = 0;
    unsigned squares = 0;
    if (owns_bins(map)) {
#pragma unroll
      for (unsigned i = 0; i < own_vectors; ++i) {
        const uint4 four = own_bins()[i];
        keys += four.x + four.y + four.z + four.w;
        squares += (four.x * four.x) + (four.y * four.y) + (four.z * four.z) + (four.w * four.w);
      }
    }
    constexpr unsigned too_many = 2 * max_load * tile_keys;
    return crew_.add_up(keys, squares > max_in_bin * max_in_bin ? too_many : squares);
  }

  /// From the counts of `linear`. Its table takes the last quarter of the bins, and the others are
  /// left clear.
  [[nodiscard]] __device__ __forceinline__ EqualizedBins<Rank> equalize(
      const LinearBins<Rank>& linear, unsigned before) const {
    unsigned* const table = crew_.bins() + (linear.size() / 4 * 3);
    const EqualizedBins<Rank> equalized(linear, table);
    const unsigned scale = equalized.scale_for(crew_.length());
    unsigned entries[own_vectors];
#pragma unroll
    for (unsigned i = 0; i < own_vectors; ++i) {
      const uint4 four = own_bins()[i];
      const unsigned end = before + four.x + four.y + four.z + four.w;
      entries[i] = equalized.entry_for(before, end, scale);
      before = end;
    }
    clear_bins();
    crew_.sync();
#pragma unroll
    for (unsigned i = 0; i < own_vectors; ++i) {
      table[(crew_.member() * own_vectors) + i] = entries[i];
    }
    crew_.sync();
    return equalized;
  }

  template <class Map>
  __device__ __forceinline__ void finish(const Ranks& ranks, const Map& map,
                                         unsigned before) const {
    if (owns_bins(map)) {
#pragma unroll
      for (unsigned i = 0; i < own_vectors; ++i) {
        const uint4 four = own_bins()[i];
        const unsigned half = before + four.x + four.y;
        own_bins()[i] = {before, before + four.x, half, half + four.z};
        before = half + four.z + four.w;
      }
    }
    crew_.sync();
    scatter(ranks, map.apart());
    // The values arrive while the keys find their places.
    typename Crew<Arrays>::Values values = {};
    crew_.load_values(values);
    crew_.sync();

    // From the last chunk down, so that shifting leaves each one's moves in a known register.
    typename Crew<Arrays>::Moves moves = {};
    Bits* const out = crew_.keys_out();
#pragma unroll 1
    for (unsigned chunk = crew_.chunks(); chunk-- != 0;) {
#pragma unroll
      for (unsigned i = max_chunks - 2; i != 0; --i) {
        moves[i] = moves[i - 1];
      }
      moves[0] = write_chunk(map, crew_.position_in(chunk), out);
      moves[max_chunks - 1] = chunk + 1 == crew_.chunks() ? moves[0] : moves[max_chunks - 1];
    }
    crew_.write_values(values, crew_.positions(), moves);
  }

  /// Within a bin, the keys arrive in any order.
  template <class Map>
  __device__ __forceinline__ void scatter(const Ranks& ranks, const Map& map) const {
    const auto put = [&](unsigned slot, Rank rank, [[maybe_unused]] int position) {
      crew_.ranks()[slot] = rank;
      if constexpr (Arrays::has_values) {
        crew_.positions()[slot] = position;
      }
    };
    unsigned* const next_slots = crew_.bins();
    unsigned slots[chunk_steps];
    crew_.for_each_key([&](unsigned i, int position) {
      slots[i % chunk_steps] = atomicAdd(next_slots + map(ranks[i]), 1);
      if (i >= strip_keys - chunk_steps) {
        put(slots[i % chunk_steps], ranks[i], position);
      } else if (i % chunk_steps == chunk_steps - 1) {
        // A whole chunk's atomics go first, as the compiler would not move one past a store.
#pragma unroll
        for (unsigned back = 0; back < chunk_steps; ++back) {
          put(slots[chunk_steps - 1 - back], ranks[i - back],
              position - static_cast<int>(back * warp_threads));
        }
      }
    });
    if (crew_.member() < compared_at_once) {
      put(crew_.length() + crew_.member(), ~Rank{0}, UINT16_MAX);
    }
  }

  /// The key in a slot, on its way through its bin.
  struct Placing {
    Rank rank;
    int tiebreak;  ///< Its position. Keys alone that tie are alike, so there its slot will do.
    int next;      ///< The first of its bin that it has not met.
    int end;
    unsigned place;
  };

  /// Those past the bin's end have higher ranks, and so need no check.
  __device__ __forceinline__ void meet_next(Placing& key) const {
#pragma unroll
    for (int i = 0; i < compared_at_once; ++i) {
      const Rank rank = crew_.ranks()[key.next + i];
      const unsigned low = Arrays::has_values ? crew_.positions()[key.next + i] : i;
      const unsigned than_low = Arrays::has_values ? key.tiebreak : max(key.tiebreak - key.next, 0);
      add_if_less(rank, low, key.rank, than_low, key.place);
    }
    key.next += compared_at_once;
  }

  /// Writes the keys of one chunk of slots, and returns their moves.
  template <class Map>
  __device__ __forceinline__ unsigned write_chunk(const Map& map, unsigned first, Bits* out) const {
    Placing keys[chunk_steps];
#pragma unroll
    for (unsigned step = 0; step < chunk_steps; ++step) {
      const auto slot = static_cast<int>(min(first + (step * warp_threads), crew_.length() - 1));
      const Rank rank = crew_.ranks()[slot];
      const unsigned* const end = crew_.bins() + map(rank);
      keys[step] = {rank, Arrays::has_values ? crew_.positions()[slot] : slot,
                    static_cast<int>(end[-1]), static_cast<int>(end[0]), end[-1]};
      meet_next(keys[step]);
    }
    unsigned moves = 0;
#pragma unroll
    for (unsigned step = 0; step < chunk_steps; ++step) {
      Placing& key = keys[step];
#pragma unroll 1
      while (key.next < key.end) {
        meet_next(key);
      }
      const unsigned slot = first + (step * warp_threads);
      if (slot < crew_.length()) {
        out[key.place] = crew_.key_of(key.rank);
      }
      moves |= ((key.place - slot) & 0xFF) << (8 * step);
    }
    return moves;
  }

  Crew<Arrays> crew_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
