#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/scratch.hpp"
#include "plan.hpp"
#include "strips.cuh"
#include "work_queue.cuh"

// What the blocks of a radix sort tell each other through scratch, and leave for the next kernels.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

using Count = unsigned long long;

/// A key of one byte gets a second digit, in which all agree: a sort in place needs two passes.
template <class Bits>
constexpr unsigned digits_of = sizeof(Bits) < 2 ? 2 : sizeof(Bits);

/// Of one segment. Zero at first.
template <class Bits>
struct alignas(16) Histograms {
  /// Their counts at first, and then the indices at which they start.
  Count bins[digits_of<Bits>][digit_bins];
  Count collisions[max_digits];  ///< See `Sample`.
  Count pairs;
  Count counted;
  unsigned differing;  ///< A bit for each digit in which the keys differ.
  RadixPlan plan;
};

/// What is left to sort where only the leading digits have had passes. A bucket is the keys that
/// agree in those.
struct Buckets {
  struct Counts {
    unsigned runs;    ///< Of neighbouring buckets, which fit a tile.
    unsigned pieces;  ///< Of the buckets that do not.
    int merge_passes;
  };

  Counts* counts;  ///< Null if there can be none.
  Piece* runs;
  Piece* pieces;

  /// One thread lists a run, or a bucket of any length.
  __device__ void list(const Segment& run, From from) const {
    const auto count = static_cast<unsigned>(pieces_of(run.length));
    if (count == 1) {
      runs[atomicAdd(&counts->runs, 1)] = {run, 0, from};
    } else if (count != 0) {
      atomicMax(&counts->merge_passes, merge_passes(run.length));
      Piece* const entries = pieces + atomicAdd(&counts->pieces, count);
#pragma unroll 1
      for (unsigned number = 0; number < count; ++number) {
        entries[number] = {run, number, from};
      }
    }
  }
};

/// Zero at first.
struct RadixProgress {
  QueueProgress queue;
  Buckets::Counts buckets;
  Count listed;  ///< The segments, above 32 bits of their tiles.
  /// Over all segments, a bit for each pass that one has, and these. Blocks read `listed` before
  /// this is complete, so it has a cache line of its own.
  alignas(128) unsigned phases;

  static constexpr unsigned leaves_buckets = 1U << max_digits;
  static constexpr unsigned finds_buckets = 2 * leaves_buckets;
};

/// A tile, by the segment that it is in. The tiles of a segment have neighbouring numbers.
struct alignas(16) TileOwner {
  Segment segment;
  unsigned number;
  unsigned first_tile;
  unsigned end_tile;
};

template <class Bits>
struct RadixState {
  RadixProgress* progress;
  Histograms<Bits>* of_segments;
  Count* of_tiles;  ///< `digit_bins` for each.
  Buckets buckets;
  bool in_place;
  bool small_tiles;
  unsigned tile_items;

  /// Rows that lie end to end.
  std::size_t row_length;
  unsigned row_tiles;
  /// Of rows, or else the most that there is room for.
  unsigned segments;
  unsigned tiles;
  TileOwner* owners;  ///< For each tile; null for rows.

  [[nodiscard]] __device__ bool is_lone_row() const { return owners == nullptr && segments == 1; }

  /// Only segments that overlap can overfill the lists.
  [[nodiscard]] __device__ bool has_room_for(Count listed) const {
    return listed >> 32 <= segments && static_cast<unsigned>(listed) <= tiles;
  }

  /// The whole warp calls this, and each lane lists its segment if it `is_long`.
  __device__ void list(const Segment& segment, bool is_long) const {
    TileOwner own{segment};
    if (is_long) {
      const Count added = (Count{1} << 32) + divide_up(segment.length, tile_items);
      const Count before = atomicAdd(&progress->listed, added);
      own = {segment, static_cast<unsigned>(before >> 32), static_cast<unsigned>(before),
             static_cast<unsigned>(before + added)};
      is_long = has_room_for(before + added);
    }
    for (unsigned lanes = __ballot_sync(all_lanes, is_long ? 1 : 0); lanes != 0;
         lanes &= lanes - 1) {
      const auto of_lane = [&](auto value) {
        return __shfl_sync(all_lanes, value, static_cast<int>(lowest_bit(lanes)));
      };
      const TileOwner owner{{of_lane(segment.begin), of_lane(segment.length)},
                            of_lane(own.number),
                            of_lane(own.first_tile),
                            of_lane(own.end_tile)};
#pragma unroll 1
      for (unsigned tile = owner.first_tile + WarpTeam::member(); tile < owner.end_tile;
           tile += warp_threads) {
        owners[tile] = owner;
      }
      for (unsigned i = WarpTeam::member(); i < sizeof(*of_segments) / sizeof(uint4);
           i += warp_threads) {
        reinterpret_cast<uint4*>(of_segments + owner.number)[i] = {};
      }
    }
  }

  /// Of all segments.
  [[nodiscard]] __device__ Count listed() const {
    const Count count = owners == nullptr ? (Count{segments} << 32) + tiles : progress->listed;
    return has_room_for(count) ? count : 0;
  }

  [[nodiscard]] __device__ TileOwner owner_of(unsigned tile) const {
    if (owners != nullptr) {
      return owners[tile];
    }
    const unsigned row = tile / row_tiles;
    return {{row * row_length, row_length}, row, row * row_tiles, (row + 1) * row_tiles};
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
