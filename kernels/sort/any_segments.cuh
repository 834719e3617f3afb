#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "segments_kernel.cuh"
#include "tiny_segments.cuh"

// Segments whose offsets only the device can read. Of a few, each piece gets a block. Many are
// first listed by class, so that a block can take several of about one length.

namespace cubscope::kernels::sort {

/// The class after the last team's has the pieces of the long segments.
constexpr unsigned long_class = TeamClass::count;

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

template <class Begins, class Ends>
struct AnySegments {
  Begins begins;
  Ends ends;
  unsigned count;
  Lists lists;

  [[nodiscard]] __host__ __device__ bool are_listed() const {
    return count > most_unlisted_segments;
  }

  /// As in CUB, one that ends before it begins is empty.
  [[nodiscard]] __device__ Segment segment(unsigned number) const {
    if (number >= count) {
      return {};
    }
    const auto begin = static_cast<std::int64_t>(Begins(begins)[number]);
    const auto end = static_cast<std::int64_t>(Ends(ends)[number]);
    return {static_cast<std::size_t>(begin), static_cast<std::size_t>(max(end, begin) - begin)};
  }

  /// Numbers the tiles group by group. A group is a segment or, if they are listed, a class.
  [[nodiscard]] __device__ Totals survey() const {
    unsigned tiles = 0;
    if (!are_listed()) {
      tiles = pieces_of(segment(threadIdx.x).length);
    } else if (threadIdx.x <= long_class) {
      const unsigned number = class_of_group(threadIdx.x);
      tiles = divide_up(listed(number), TeamClass{min(number, long_class - 1)}.teams_in_tile());
    }
    group_ends()[threadIdx.x] = BlockTeam::sum_before(tiles) + tiles;
    unsigned unused = 0;
    unsigned most = tiles;
    BlockTeam::widen(unused, most);
    const unsigned all = group_ends()[most_unlisted_segments - 1];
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

  [[nodiscard]] __device__ Assignment assign(std::size_t tile, unsigned seat) const {
    if (!are_listed() || tile < group_ends()[0]) {
      return assign_whole(piece(tile), seat);
    }
    const InGroup found = locate(tile);
    const TeamClass of{class_of_group(found.group)};
    const Place place = Place::at(of, seat);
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
    __shared__ unsigned ends_of_groups[most_unlisted_segments];
    return ends_of_groups;
  }

  __device__ static InGroup locate(std::size_t tile) {
    unsigned group = 0;
    for (unsigned step = most_unlisted_segments / 2; step != 0; step /= 2) {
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

/// A thread a segment: it is sorted here if it is tiny, and listed if not.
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

inline Lists take_lists(Scratch& scratch, std::size_t items, std::size_t segments) {
  Lists lists{};
  for (unsigned number = 0; number < long_class; ++number) {
    lists.starts[number + 1] =
        lists.starts[number] + std::min(segments, TeamClass{number}.most_in(items));
  }
  // A segment of one key more than a tile has two pieces.
  const std::size_t pieces = 2 * (items / tile_keys);
  lists.starts[long_class + 1] = lists.starts[long_class] + pieces;
  lists.counts = scratch.take<Lists::Counts>(1);
  lists.segments = scratch.take<std::uint32_t>(lists.starts[long_class + 1]);
  lists.piece_numbers = scratch.take<std::uint32_t>(pieces);
  return lists;
}

/// More than a tile of items needs the spare arrays.
template <class Arrays, class Begins, class Ends>
cudaError_t sort_any_segments(Scratch& scratch, const Arrays& arrays, std::size_t items,
                              unsigned count, Begins begins, Ends ends, cudaStream_t stream) {
  using Segments = AnySegments<Begins, Ends>;
  Segments segments{begins, ends, count, {}};
  if (segments.are_listed()) {
    segments.lists = take_lists(scratch, items, count);
  }
  return scratch.then([&] {
    if (items == 0 || count == 0) {
      return cudaSuccess;
    }
    if (arrays.overlap(items) != Overlap::none) {
      return cudaErrorInvalidValue;
    }
    cudaError_t status = cudaSuccess;
    if (segments.are_listed()) {
      status = cudaMemsetAsync(segments.lists.counts, 0, sizeof(Lists::Counts), stream);
      if (status == cudaSuccess) {
        const Launch by_segment{divide_up(count, tiny_threads), tiny_threads, stream};
        status = by_segment(list_segments_kernel<Arrays, Segments>, arrays, segments);
      }
    }
    const std::size_t most_blocks = std::max<std::size_t>(
        segments.are_listed() ? long_class : count, parts_of_piece * pieces_of(items));
    return status == cudaSuccess
               ? sort_segments(arrays, segments, most_blocks, items > tile_keys, stream)
               : status;
  });
}

}  // namespace cubscope::kernels::sort
