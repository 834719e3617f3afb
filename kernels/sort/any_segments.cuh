#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../common/architectures.hpp"
#include "radix.cuh"
#include "tiles_and_merge.cuh"
#include "tiny_segments.cuh"

// Segments whose offsets only the device can read. Of a few, each piece gets a block. Many are
// first listed by class, so that a block can take several of about one length.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// The class after the last team's has the pieces of the long segments.
constexpr unsigned long_class = TeamClass::count;

constexpr std::size_t max_prefetched_keys = 1 << 20;

/// In scratch: the segments in each class. A long segment has an entry for each piece.
struct Lists {
  /// A short segment's begin above its length, which spares a load. A piece's number above that of
  /// its segment.
  using Entry = std::uint64_t;
  static constexpr int length_bits = floor_log2(tile_keys) + 1;

  struct Counts {
    unsigned of_class[long_class + 1];
    int merge_passes;
  };

  Counts* counts;  ///< Null if there are no lists.
  Entry* entries;  ///< Each class's, from its start on.
  std::size_t starts[long_class + 2];

  /// Only segments that overlap can overfill a class.
  [[nodiscard]] __device__ unsigned capacity(unsigned number) const {
    return static_cast<unsigned>(starts[number + 1] - starts[number]);
  }
};

/// The `Work` of job.cuh, from offsets.
template <class Begins, class Ends>
struct AnySegments {
  Begins begins;
  Ends ends;
  std::size_t items;
  std::int64_t first;  ///< The batch's first segment, from which all numbers count.
  unsigned count;
  Lists lists;

  [[nodiscard]] __host__ __device__ bool are_listed() const { return lists.counts != nullptr; }

  /// As in CUB, one that ends before it begins is empty.
  [[nodiscard]] __device__ Segment segment(unsigned number) const {
    if (number >= count) {
      return {};
    }
    const auto begin = static_cast<std::int64_t>(Begins(begins)[first + number]);
    const auto end = static_cast<std::int64_t>(Ends(ends)[first + number]);
    return {static_cast<std::size_t>(begin), static_cast<std::size_t>(max(end, begin) - begin)};
  }

  template <class Arrays>
  __device__ void prepare(const Arrays& arrays) const {
    const std::size_t thread = (std::size_t{blockIdx.x} * tile_threads) + threadIdx.x;
    // In a small sort only latency counts, so the keys set out while the offsets are read.
    const std::size_t index = thread * (128 / sizeof(*arrays.keys.in));
    if (items <= max_prefetched_keys && index < items) {
      prefetch(arrays.keys.in + index);
    }
  }

  /// Numbers the tiles group by group. A group is a segment or, if they are listed, a class.
  [[nodiscard]] __device__ Totals count_tiles() const {
    unsigned tiles = 0;
    if (!are_listed()) {
      tiles = pieces_of(segment(threadIdx.x).length);
    } else if (threadIdx.x <= long_class) {
      const unsigned number = class_of_group(threadIdx.x);
      const Class of_class{listed(number), TeamClass{min(number, long_class - 1)}.teams_in_tile()};
      classes()[number] = of_class;
      tiles = (of_class.entries + of_class.teams - 1) / of_class.teams;
    }
    group_ends()[threadIdx.x] = BlockTeam::exclusive_sum(tiles) + tiles;
    unsigned unused = 0;
    unsigned most = tiles;
    BlockTeam::reduce_min_max(unused, most);
    const unsigned all = group_ends()[max_unlisted_segments - 1];
    return are_listed() ? Totals{all, classes()[long_class].entries, lists.counts->merge_passes}
                        : Totals{all, all, ceil_log2(most)};
  }

  [[nodiscard]] __device__ Piece piece(std::size_t number) const {
    if (are_listed()) {
      const Lists::Entry entry = lists.entries[lists.starts[long_class] + number];
      return {segment(static_cast<unsigned>(entry)), static_cast<std::uint32_t>(entry >> 32)};
    }
    const InGroup found = locate(number);
    return {segment(found.group), found.tile};
  }

  [[nodiscard]] __device__ TileOfWork tile(std::size_t number) const {
    if (!are_listed() || number < group_ends()[0]) {
      return {1, {}, long_class, number};
    }
    const InGroup found = locate(number);
    const unsigned of = class_of_group(found.group);
    const unsigned first = found.tile * classes()[of].teams;
    return {min(classes()[of].teams, classes()[of].entries - first),
            {of},
            of,
            lists.starts[of] + first};
  }

  [[nodiscard]] __device__ Piece piece(const TileOfWork& tile, unsigned team) const {
    if (tile.group == long_class) {
      return piece(tile.first);
    }
    const Lists::Entry entry = lists.entries[tile.first + team];
    return {{entry >> Lists::length_bits, entry % (1U << Lists::length_bits)}};
  }

 private:
  struct InGroup {
    unsigned group;
    unsigned tile;
  };

  struct Class {
    unsigned entries;
    unsigned teams;  ///< In a tile.
  };

  __device__ static Class* classes() {
    __shared__ Class of_lists[long_class + 1];
    return of_lists;
  }

  __device__ static unsigned* group_ends() {
    __shared__ unsigned ends_of_groups[max_unlisted_segments];
    return ends_of_groups;
  }

  /// The warp searches the ends that `count_tiles` has left: every eighth, and then those between.
  __device__ static InGroup locate(std::size_t tile) {
    constexpr unsigned step = max_unlisted_segments / warp_threads;
    const auto ended = [&](unsigned group) {
      return popcount(__ballot_sync(all_lanes, group_ends()[group] <= tile));
    };
    unsigned group = step * ended((WarpTeam::member() * step) + step - 1);
    group += ended(group + min(WarpTeam::member(), step - 1));
    return {group, static_cast<unsigned>(tile) - (group == 0 ? 0 : group_ends()[group - 1])};
  }

  /// The longest go first, so that the blocks end together.
  __device__ static unsigned class_of_group(unsigned group) { return long_class - group; }

  [[nodiscard]] __device__ unsigned listed(unsigned number) const {
    return min(lists.counts->of_class[number], lists.capacity(number));
  }
};

/// A thread a segment: it is sorted here if it is tiny, and listed for the tiles or the radix sort
/// if not. It does not let the next kernel start before its end, whose blocks would then be spread
/// unevenly.
template <class Arrays, class Segments>
__global__ void __launch_bounds__(tiny_threads)
    list_segments_kernel(const __grid_constant__ Arrays arrays,
                         const __grid_constant__ Segments segments,
                         const __grid_constant__ RadixState<typename Arrays::Bits> radix) {
  __shared__ unsigned of_block[long_class + 1];
  const Lists& lists = segments.lists;
  const unsigned own = (blockIdx.x * tiny_threads) + threadIdx.x;
  Segment segment = segments.segment(own);
  if (const bool takes_radix = radix.owners != nullptr &&
                               segment.length > longest_merged_segment(sizeof(*arrays.keys.in));
      WarpTeam::any(takes_radix)) {
    radix.list(segment, takes_radix);
    segment.length = takes_radix ? 0 : segment.length;
  }
  const bool is_tiny = segment.length <= longest_tiny_segment;
  if (threadIdx.x <= long_class) {
    of_block[threadIdx.x] = 0;
  }
  if (BlockTeam::any(!is_tiny)) {
    // Count within the block first, so that a class takes one global atomic a block.
    const bool is_long = segment.length > tile_keys;
    const unsigned number =
        is_long || is_tiny ? long_class : TeamClass::for_length(segment.length).number;
    const unsigned entries = is_tiny ? 0 : pieces_of(segment.length);
    const unsigned in_block = is_tiny ? 0 : atomicAdd(&of_block[number], entries);
    __syncthreads();
    if (threadIdx.x <= long_class && of_block[threadIdx.x] != 0) {
      of_block[threadIdx.x] =
          atomicAdd(&lists.counts->of_class[threadIdx.x], of_block[threadIdx.x]);
    }
    __syncthreads();
    // `of_block` now has where the block's entries start in each list.
    const unsigned first = of_block[number] + in_block;
    for (unsigned i = 0; i < entries && first + i < lists.capacity(number); ++i) {
      lists.entries[lists.starts[number] + first + i] =
          is_long ? (Lists::Entry{i} << 32) | own
                  : (segment.begin << Lists::length_bits) | segment.length;
    }
    if (is_long) {
      atomicMax(&lists.counts->merge_passes, merge_passes(segment.length));
    }
  }
  sort_tiny_segments(arrays, is_tiny ? segment : Segment{});
}

/// Each class gets room for as many segments as it could have, since the host cannot know them. The
/// counts come last.
inline Lists take_lists(Scratch& scratch, std::size_t items, std::size_t segments) {
  Lists lists{};
  for (unsigned number = 0; number < long_class; ++number) {
    lists.starts[number + 1] =
        lists.starts[number] + std::min(segments, TeamClass{number}.max_segments_in(items));
  }
  // A segment of one key more than a tile has two pieces.
  const std::size_t pieces = 2 * (items / tile_keys);
  lists.starts[long_class + 1] = lists.starts[long_class] + pieces;
  lists.entries = scratch.take<Lists::Entry>(lists.starts[long_class + 1]);
  lists.counts = scratch.take<Lists::Counts>(1);
  return lists;
}

/// For as many long segments as there can be; empty if they are left to merges.
template <class Arrays>
RadixState<typename Arrays::Bits> take_listed_radix_state(Scratch& scratch, std::size_t items,
                                                          std::size_t segments) {
  RadixState<typename Arrays::Bits> state{};
  if constexpr (may_take_radix<Arrays>) {
    if (items >= min_items_for_radix_segments) {
      const std::size_t most = items / longest_merged_segment(sizeof(typename Arrays::Bits));
      state = take_radix_state<Arrays>(scratch, items, std::min(segments, most));
      state.owners = scratch.take<TileOwner>(state.tiles);
      state.tile_items = RadixTileOf<Arrays, false>::size;
    }
  }
  return state;
}

/// Up to four kernels: one lists the segments, one takes the longest by radix passes, one sorts the
/// tiles, and one merges.
template <class Arrays, class Segments>
cudaError_t sort_batch(const Arrays& arrays, const Segments& segments,
                       RadixState<typename Arrays::Bits> radix, QueueProgress* merging,
                       cudaStream_t stream) {
  Device device{};
  cudaError_t status = describe_current(device);
  const auto then = [&](auto step) { status = status == cudaSuccess ? step() : status; };
  if (segments.are_listed()) {
    const Launch by_segment{divide_up(segments.count, tiny_threads), tiny_threads, stream};
    Lists::Counts* const counts = segments.lists.counts;
    then([&] {
      return radix.owners == nullptr ? clear_between(counts, counts + 1, stream)
                                     : clear_between(counts, radix.progress + 1, stream);
    });
    then([&] {
      return by_segment(list_segments_kernel<Arrays, Segments>, arrays, segments, radix);
    });
  }
  if constexpr (may_take_radix<Arrays>) {
    if (radix.owners != nullptr) {
      radix.buckets.counts = leaves_buckets<Arrays>(device) ? &radix.progress->buckets : nullptr;
      then([&] {
        return radix_sort_in<RadixTileOf<Arrays, false>>(arrays, radix, device, Start::programmatic,
                                                         stream);
      });
    }
  }
  const std::size_t pieces = pieces_of(segments.items);
  const std::size_t max_tiles =
      std::max<std::size_t>(segments.are_listed() ? long_class : segments.count, 2 * pieces);
  const Start start = segments.are_listed() ? Start::programmatic : Start::serialized;
  const auto sort =
      radix.buckets.counts != nullptr ||
              prefers_crews<Arrays>(!segments.are_listed(), segments.items, segments.count)
          ? sort_tiles_and_merge<true, Arrays, Segments>
          : sort_tiles_and_merge<false, Arrays, Segments>;
  then([&] {
    return sort(arrays, Job<Segments>{segments, radix.buckets, merging}, max_tiles, pieces, device,
                start, stream);
  });
  return status;
}

/// Where an iterator reads is unknown.
template <class Offsets>
Extent extent_of_offsets([[maybe_unused]] Offsets offsets, [[maybe_unused]] std::size_t count) {
  if constexpr (std::is_pointer_v<Offsets>) {
    return {offsets, count * sizeof(*offsets)};
  } else {
    return {nullptr, 0};
  }
}

/// `in_place` leaves the result in the inputs, and takes the outputs for the alternate arrays.
template <class Arrays, class Begins, class Ends>
cudaError_t sort_any_segments(Scratch scratch, Arrays arrays, bool in_place, std::size_t items,
                              std::size_t count, Begins begins, Ends ends, cudaStream_t stream) {
  arrays.take_alternates(scratch, !in_place && items > tile_keys ? items : 0);
  auto* const merging = items > tile_keys ? scratch.take<QueueProgress>(1) : nullptr;
  const Lists lists = count > max_unlisted_segments || items >= min_items_for_radix_segments
                          ? take_lists(scratch, items, std::min(count, batch_segments))
                          : Lists{};
  auto radix = take_listed_radix_state<Arrays>(scratch, items, count);
  return scratch.then([&] {
    if (items == 0 || count == 0) {
      return cudaSuccess;
    }
    if (arrays.overlap(items) != Overlap::none || arrays.overlap_scratch(scratch, items) ||
        scratch.overlaps(extent_of_offsets(begins, count)) ||
        scratch.overlaps(extent_of_offsets(ends, count))) {
      return cudaErrorInvalidValue;
    }
    if (in_place) {
      arrays.keys = arrays.keys.in_place();
      arrays.values = arrays.values.in_place();
      // Inputs may share memory, but now both are written.
      if (arrays.overlap(items) == Overlap::other) {
        return cudaErrorInvalidValue;
      }
    }
    radix.in_place = in_place;
    if (!segments_take_radix(items, count, sizeof(*arrays.keys.in))) {
      radix = {};
    }
    cudaError_t status = cudaSuccess;
    for (std::size_t first = 0; first < count && status == cudaSuccess; first += batch_segments) {
      const AnySegments<Begins, Ends> batch{
          begins,
          ends,
          items,
          static_cast<std::int64_t>(first),
          static_cast<unsigned>(std::min(count - first, batch_segments)),
          lists};
      status = sort_batch(arrays, batch, radix, merging, stream);
    }
    return status;
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
