#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "radix.cuh"
#include "tiles_and_merge.cuh"
#include "tiny_segments.cuh"

// Segments of one length, end to end: the host knows all that there is to do.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// The `Work` of job.cuh, by arithmetic alone.
struct EqualRows {
  std::size_t rows;
  std::size_t length;
  /// Up to so many get a block each, since the GPU has blocks to spare.
  std::size_t max_lone_rows = 0;
  TeamClass teams = TeamClass::for_length(std::min<std::size_t>(length, tile_keys));
  unsigned teams_in_tile = rows <= max_lone_rows ? 1 : teams.teams_in_tile();

  [[nodiscard]] __host__ __device__ Totals count_tiles() const {
    const std::size_t pieces = rows * pieces_of(length);
    return {divide_up(pieces, teams_in_tile), pieces, merge_passes(length)};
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

  [[nodiscard]] __device__ TileOfWork tile(std::size_t number) const {
    const std::size_t first = number * teams_in_tile;
    return {teams_in_tile == 1
                ? 1
                : static_cast<unsigned>(min(rows - first, std::size_t{teams_in_tile})),
            teams, 0, first};
  }

  [[nodiscard]] __device__ Piece piece(const TileOfWork& tile, unsigned team) const {
    return length > tile_keys ? piece(tile.first) : Piece{row(tile.first + team)};
  }
};

/// A thread a row, of at most `longest_tiny_segment` keys.
template <class Arrays>
__global__ void __launch_bounds__(tiny_threads)
    sort_tiny_rows_kernel(Arrays arrays, EqualRows rows) {
  sort_tiny_segments(arrays, rows.row((std::size_t{blockIdx.x} * tiny_threads) + threadIdx.x));
}

/// One or more rows of one length, with the scratch that they need.
template <class Arrays>
class RowSort {
  using Bits = typename Arrays::Bits;

 public:
  RowSort(Scratch& scratch, const Arrays& arrays, std::size_t rows, std::size_t length)
      : arrays_(arrays),
        rows_(rows),
        length_(length),
        takes_radix_(rows_take_radix(rows, length, sizeof(Bits), Arrays::value_bytes)) {
    if (length > tile_keys) {
      arrays_.take_alternates(scratch, rows * length);
      merging_ = scratch.take<QueueProgress>(1);
    }
    if constexpr (may_take_radix<Arrays>) {
      if (takes_radix_) {
        radix_ = take_radix_state<Arrays>(scratch, rows * length, rows);
      }
    }
  }

  /// The output may be the input. A lone row always gets a block, which spares compiling a kernel.
  template <bool is_lone>
  [[nodiscard]] cudaError_t launch(cudaStream_t stream) const {
    Device device{};
    if (const cudaError_t status = describe_current(device)) {
      return status;
    }
    if constexpr (may_take_radix<Arrays>) {
      if (takes_radix_) {
        return takes_small_tiles(rows_ * length_, widest_item<Arrays>, device)
                   ? by_radix<RadixTileOf<Arrays, true>>(device, stream)
                   : by_radix<RadixTileOf<Arrays, false>>(device, stream);
      }
    }
    const EqualRows work{rows_, length_, device.multiprocessors};
    const Totals totals = work.count_tiles();
    const Job<EqualRows> job{work, {}, merging_};
    constexpr bool always_with_crews = is_lone && !may_sort_ranks<Arrays>;
    const auto sort = prefers_crews<Arrays>(work.teams_in_tile == 1, rows_ * length_, rows_)
                          ? sort_tiles_and_merge<true, Arrays, EqualRows>
                          : sort_tiles_and_merge<always_with_crews, Arrays, EqualRows>;
    return sort(arrays_, job, totals.tiles, totals.pieces, device, Start::serialized, stream);
  }

 private:
  template <class Tile>
  cudaError_t by_radix(const Device& device, cudaStream_t stream) const {
    RadixState<Bits> state = radix_;
    state.in_place = arrays_.overlap(rows_ * length_) == Overlap::in_place;
    state.tile_items = Tile::size;
    state.small_tiles = std::is_same_v<Tile, RadixTileOf<Arrays, true>>;
    state.row_length = length_;
    state.row_tiles = static_cast<unsigned>(divide_up(length_, Tile::size));
    state.tiles = state.segments * state.row_tiles;
    // A float's leading digit is mostly exponent, and two digits do not pay with small tiles.
    const bool may_pay = !Arrays::has_floats || sizeof(Bits) == 8 || !state.small_tiles;
    state.buckets.counts =
        may_pay && leaves_buckets<Arrays>(device) ? &state.progress->buckets : nullptr;
    cudaError_t status = clear_between(state.progress, state.of_segments + rows_, stream);
    if (status == cudaSuccess) {
      status = radix_sort_in<Tile>(arrays_, state, device, Start::serialized, stream);
    }
    if (status != cudaSuccess || state.buckets.counts == nullptr) {
      return status;
    }
    return sort_tiles_and_merge<true>(arrays_, Job<EqualRows>{{0, 1}, state.buckets, merging_},
                                      std::size_t{2} * state.tiles, pieces_of(rows_ * length_),
                                      device, Start::programmatic, stream);
  }

  Arrays arrays_;
  std::size_t rows_;
  std::size_t length_;
  bool takes_radix_;
  QueueProgress* merging_ = nullptr;
  RadixState<Bits> radix_{};
};

template <class Arrays>
cudaError_t sort_equal_rows(Scratch scratch, const Arrays& arrays, std::size_t rows,
                            std::size_t length, cudaStream_t stream) {
  const RowSort<Arrays> sort(scratch, arrays, rows, length);
  return scratch.then([&] {
    if (rows == 0 || length == 0) {
      return cudaSuccess;
    }
    if (arrays.overlap(rows * length) != Overlap::none ||
        arrays.overlap_scratch(scratch, rows * length)) {
      return cudaErrorInvalidValue;
    }
    const Launch by_row{divide_up(rows, tiny_threads), tiny_threads, stream};
    return length <= longest_tiny_segment
               ? by_row(sort_tiny_rows_kernel<Arrays>, arrays, EqualRows{rows, length})
               : sort.template launch<false>(stream);
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
