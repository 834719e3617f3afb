#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../common/architectures.hpp"
#include "merge_queue.cuh"
#include "segments_kernel.cuh"
#include "tiny_segments.cuh"

// Segments whose offsets only the device can read. Of a few, each piece gets a block. Many are
// first listed by class, so that a block can take several of about one length.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// The class after the last team's has the pieces of the long segments.
constexpr unsigned long_class = TeamClass::count;

constexpr std::size_t max_prefetched_keys = 1 << 20;

/// In scratch: the numbers of the segments in each class. A long segment has an entry for each
/// piece.
struct Lists {
  struct Counts {
    unsigned of_class[long_class + 1];
    int merge_passes;
  };

  Counts* counts;
  std::uint32_t* segments;  ///< Each class's, from its start on.
  std::uint32_t* piece_numbers;
  std::size_t starts[long_class + 2];

  /// Only segments that overlap can overfill a class.
  [[nodiscard]] __device__ unsigned capacity(unsigned number) const {
    return static_cast<unsigned>(starts[number + 1] - starts[number]);
  }
};

/// The `Work` of segments_kernel.cuh, from offsets.
template <class Begins, class Ends>
struct AnySegments {
  Begins begins;
  Ends ends;
  std::size_t items;
  std::int64_t first;  ///< The batch's first segment, from which all numbers count.
  unsigned count;
  Lists lists;
  MergeProgress* progress;  ///< Null if no segment can need merging.

  [[nodiscard]] __host__ __device__ bool are_listed() const {
    return count > max_unlisted_segments;
  }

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
    if (progress != nullptr && thread == 0) {
      progress->taken = progress->made = 0;
    }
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
      tiles = divide_up(listed(number), TeamClass{min(number, long_class - 1)}.teams_in_tile());
    }
    group_ends()[threadIdx.x] = BlockTeam::exclusive_sum(tiles) + tiles;
    unsigned unused = 0;
    unsigned most = tiles;
    BlockTeam::reduce_min_max(unused, most);
    const unsigned all = group_ends()[max_unlisted_segments - 1];
    return are_listed() ? Totals{all, listed(long_class), lists.counts->merge_passes}
                        : Totals{all, all, ceil_log2(most)};
  }

  [[nodiscard]] __device__ Piece piece(std::size_t number) const {
    if (are_listed()) {
      return {listed_segment(long_class, number), lists.piece_numbers[number]};
    }
    const InGroup found = locate(number);
    return {segment(found.group), found.tile};
  }

  [[nodiscard]] __device__ Assignment assign(std::size_t tile, unsigned tid) const {
    if (!are_listed() || tile < group_ends()[0]) {
      return assign_whole(piece(tile), tid);
    }
    const InGroup found = locate(tile);
    const TeamClass of{class_of_group(found.group)};
    const Place place = Place::at(of, tid);
    const unsigned entry = (found.tile * of.teams_in_tile()) + place.team;
    const bool has_segment = place.has_team() && entry < listed(of.number);
    return {place, {has_segment ? listed_segment(of.number, entry) : Segment{}}};
  }

 private:
  struct InGroup {
    unsigned group;
    unsigned tile;
  };

  __device__ static unsigned* group_ends() {
    __shared__ unsigned ends_of_groups[max_unlisted_segments];
    return ends_of_groups;
  }

  /// A binary search of the ends that `count_tiles` has left.
  __device__ static InGroup locate(std::size_t tile) {
    unsigned group = 0;
    for (unsigned step = max_unlisted_segments / 2; step != 0; step /= 2) {
      group += group_ends()[group + step - 1] <= tile ? step : 0;
    }
    return {group, static_cast<unsigned>(tile) - (group == 0 ? 0 : group_ends()[group - 1])};
  }

  /// The longest go first, so that the blocks end together.
  __device__ static unsigned class_of_group(unsigned group) { return long_class - group; }

  [[nodiscard]] __device__ unsigned listed(unsigned number) const {
    return min(lists.counts->of_class[number], lists.capacity(number));
  }

  [[nodiscard]] __device__ Segment listed_segment(unsigned of_class, std::size_t number) const {
    return segment(lists.segments[lists.starts[of_class] + number]);
  }
};

/// A thread a segment: it is sorted here if it is tiny, and listed if not. It does not let the next
/// kernel start before its end, whose blocks would then be spread unevenly.
template <class Arrays, class Segments>
__global__ void __launch_bounds__(tiny_threads)
    list_segments_kernel(const __grid_constant__ Arrays arrays,
                         const __grid_constant__ Segments segments) {
  __shared__ unsigned of_block[long_class + 1];
  const Lists& lists = segments.lists;
  const unsigned own = (blockIdx.x * tiny_threads) + threadIdx.x;
  const Segment segment = segments.segment(own);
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
      lists.segments[lists.starts[number] + first + i] = own;
      if (is_long) {
        lists.piece_numbers[first + i] = i;
      }
    }
    if (is_long) {
      atomicMax(&lists.counts->merge_passes, merge_passes(segment.length));
    }
  }
  sort_tiny_segments(arrays, is_tiny ? segment : Segment{});
}

/// All passes in one kernel, since only the device knows how many there are. Its blocks take parts
/// from a `MergeQueue`, whose progress the tiles' kernel has cleared.
template <class Arrays, class Segments>
__global__ void __launch_bounds__(tile_threads, resident_merges)
    merge_segments_kernel(const __grid_constant__ Arrays arrays,
                          const __grid_constant__ Segments segments) {
  // The lists were complete before the tiles' kernel let this one start.
  const Totals totals = segments.count_tiles();
  if (totals.merge_passes == 0) {
    // Or the call could end before the tiles are sorted.
    if (blockIdx.x == 0) {
      wait_for_previous_kernel();
    }
    return;
  }
  wait_for_previous_kernel();
  MergeQueue queue(*segments.progress, static_cast<unsigned>(totals.pieces) * parts_of_piece,
                   totals.merge_passes);
  for (MergeQueue::Part part{}; queue.take(part);) {
    merge_if_needed(arrays, segments, part.number, part.pass);
  }
}

/// Each class gets room for as many segments as it could have, since the host cannot know them.
inline Lists take_lists(Scratch& scratch, std::size_t items, std::size_t segments) {
  Lists lists{};
  for (unsigned number = 0; number < long_class; ++number) {
    lists.starts[number + 1] =
        lists.starts[number] + std::min(segments, TeamClass{number}.max_segments_in(items));
  }
  // A segment of one key more than a tile has two pieces.
  const std::size_t pieces = 2 * (items / tile_keys);
  lists.starts[long_class + 1] = lists.starts[long_class] + pieces;
  lists.counts = scratch.take<Lists::Counts>(1);
  lists.segments = scratch.take<std::uint32_t>(lists.starts[long_class + 1]);
  lists.piece_numbers = scratch.take<std::uint32_t>(pieces);
  return lists;
}

/// Up to three kernels: one lists the segments, one sorts the tiles, and one merges.
template <class Arrays, class Segments>
cudaError_t sort_batch(const Arrays& arrays, const Segments& segments, cudaStream_t stream) {
  cudaError_t status = cudaSuccess;
  const auto then = [&](auto step) { status = status == cudaSuccess ? step() : status; };
  if (segments.are_listed()) {
    const Launch by_segment{divide_up(segments.count, tiny_threads), tiny_threads, stream};
    then([&] { return cudaMemsetAsync(segments.lists.counts, 0, sizeof(Lists::Counts), stream); });
    then([&] { return by_segment(list_segments_kernel<Arrays, Segments>, arrays, segments); });
  }
  const std::size_t max_parts = parts_of_piece * pieces_of(segments.items);
  const std::size_t max_tiles =
      std::max<std::size_t>(segments.are_listed() ? long_class : segments.count, max_parts);
  const Start start = segments.are_listed() ? Start::programmatic : Start::serialized;
  then([&] { return sort_tiles(arrays, segments, max_tiles, start, stream); });
  if (segments.progress != nullptr) {
    const auto kernel = merge_segments_kernel<Arrays, Segments>;
    Launch by_part{max_parts, tile_threads, stream, 0, Start::programmatic};
    then([&] { return fit_to_device(by_part, kernel); });
    then([&] { return by_part(kernel, arrays, segments); });
  }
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
  auto* const progress = items > tile_keys ? scratch.take<MergeProgress>(1) : nullptr;
  const Lists lists = count > max_unlisted_segments
                          ? take_lists(scratch, items, std::min(count, batch_segments))
                          : Lists{};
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
    cudaError_t status = cudaSuccess;
    for (std::size_t first = 0; first < count && status == cudaSuccess; first += batch_segments) {
      const AnySegments<Begins, Ends> batch{
          begins,
          ends,
          items,
          static_cast<std::int64_t>(first),
          static_cast<unsigned>(std::min(count - first, batch_segments)),
          lists,
          progress};
      status = sort_batch(arrays, batch, stream);
    }
    return status;
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
