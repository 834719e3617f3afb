#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "segments_kernel.cuh"
#include "tiny_segments.cuh"

// Segments of one length, end to end: the host knows all that there is to do.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// The `Work` of segments_kernel.cuh, by arithmetic alone.
struct EqualRows {
  std::size_t rows;
  std::size_t length;
  TeamClass teams = TeamClass::for_length(std::min<std::size_t>(length, tile_keys));

  [[nodiscard]] __host__ __device__ Totals count_tiles() const {
    const std::size_t pieces = rows * pieces_of(length);
    return {divide_up(pieces, teams.teams_in_tile()), pieces, merge_passes(length)};
  }

  template <class Arrays>
  __device__ void prepare(const Arrays& /*arrays*/) const {}

  [[nodiscard]] __device__ Segment row(std::size_t number) const {
    return number < rows ? Segment{number * length, length} : Segment{};
  }

  [[nodiscard]] __device__ Piece piece(std::size_t number) const {
    const auto pieces = static_cast<std::uint32_t>(pieces_of(length));
    const auto short_number = static_cast<std::uint32_t>(number);
    return {row(short_number / pieces), short_number % pieces};
  }

  [[nodiscard]] __device__ Assignment assign(std::size_t tile, unsigned tid) const {
    if (length > tile_keys) {
      return assign_whole(piece(tile), tid);
    }
    const Place place = Place::at(teams, tid);
    return {place,
            {place.has_team() ? row((tile * teams.teams_in_tile()) + place.team) : Segment{}}};
  }
};

/// A thread a row, of at most `longest_tiny_segment` keys.
template <class Arrays>
__global__ void __launch_bounds__(tiny_threads)
    sort_tiny_rows_kernel(Arrays arrays, EqualRows rows) {
  sort_tiny_segments(arrays, rows.row((std::size_t{blockIdx.x} * tiny_threads) + threadIdx.x));
}

/// One pass, with a block a part. Each pass is a launch, so no block waits for another.
template <class Arrays>
__global__ void __launch_bounds__(tile_threads, resident_merges)
    merge_rows_kernel(const __grid_constant__ Arrays arrays, const __grid_constant__ EqualRows rows,
                      int pass) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  merge_if_needed(arrays, rows, blockIdx.x, pass);
}

/// Rows longer than a tile need the alternate arrays. The output may be the input.
template <class Arrays>
cudaError_t sort_rows_in_tiles(const Arrays& arrays, EqualRows rows, cudaStream_t stream) {
  const Totals totals = rows.count_tiles();
  cudaError_t status = sort_tiles(arrays, rows, totals.tiles, Start::serialized, stream);
  const Launch by_part{totals.pieces * parts_of_piece, tile_threads, stream, 0,
                       Start::programmatic};
  for (int pass = 0; pass < totals.merge_passes && status == cudaSuccess; ++pass) {
    status = by_part(merge_rows_kernel<Arrays>, arrays, rows, pass);
  }
  return status;
}

template <class Arrays>
cudaError_t sort_equal_rows(Scratch scratch, Arrays arrays, std::size_t rows, std::size_t length,
                            cudaStream_t stream) {
  arrays.take_alternates(scratch, length > tile_keys ? rows * length : 0);
  return scratch.then([&] {
    if (rows == 0 || length == 0) {
      return cudaSuccess;
    }
    if (arrays.overlap(rows * length) != Overlap::none ||
        arrays.overlap_scratch(scratch, rows * length)) {
      return cudaErrorInvalidValue;
    }
    const EqualRows work{rows, length};
    const Launch by_row{divide_up(rows, tiny_threads), tiny_threads, stream};
    return length <= longest_tiny_segment ? by_row(sort_tiny_rows_kernel<Arrays>, arrays, work)
                                          : sort_rows_in_tiles(arrays, work, stream);
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
