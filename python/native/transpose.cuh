#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/common/launch.cuh"

// Transposes a batch of matrices through shared memory. A tile takes the shape of the matrices, so
// that thin and tiny ones fill it too.

namespace cubscope::native {

constexpr int tile_log2 = 11;
constexpr unsigned transpose_threads = 256;

/// One of the batch's three dimensions.
struct TiledDimension {
  std::size_t size;
  int in_tile_log2;

  [[nodiscard]] __host__ __device__ std::size_t tiles() const {
    return (size + (std::size_t{1} << in_tile_log2) - 1) >> in_tile_log2;
  }

  /// Takes its place in the tile from the low bits of `item`.
  __device__ unsigned take(unsigned& item) const {
    const unsigned place = item & ((1U << in_tile_log2) - 1);
    item >>= in_tile_log2;
    return place;
  }

  /// Takes the tile's first place from the low digit of `tile`.
  __device__ std::size_t take_start(unsigned& tile) const {
    const auto count = static_cast<unsigned>(tiles());
    const std::size_t start = std::size_t{tile % count} << in_tile_log2;
    tile /= count;
    return start;
  }
};

struct Matrices {
  TiledDimension count;
  TiledDimension rows;
  TiledDimension columns;

  static Matrices of(std::size_t count, std::size_t rows, std::size_t columns) {
    using kernels::ceil_log2;
    const int columns_log2 =
        std::min(ceil_log2(columns), std::max(tile_log2 / 2, tile_log2 - ceil_log2(rows)));
    const int rows_log2 = std::min(ceil_log2(rows), tile_log2 - columns_log2);
    return {
        {count, tile_log2 - rows_log2 - columns_log2}, {rows, rows_log2}, {columns, columns_log2}};
  }
};

/// A block's tile.
class Tile {
 public:
  __device__ explicit Tile(const Matrices& shape) : shape_(shape) {
    unsigned number = blockIdx.x;
    first_column_ = shape.columns.take_start(number);
    first_row_ = shape.rows.take_start(number);
    first_matrix_ = shape.count.take_start(number);
  }

  /// Calls `visit` with the place in the tile and that in the array, for each of this thread's
  /// items. Neighbouring threads get neighbours in the array.
  template <bool is_transposed, class Visit>
  __device__ void for_each(Visit visit) const {
    const auto& [count, rows, columns] = shape_;
#pragma unroll
    for (unsigned first = 0; first < 1U << tile_log2; first += transpose_threads) {
      unsigned item = first + threadIdx.x;
      const unsigned inner = (is_transposed ? rows : columns).take(item);
      const unsigned outer = (is_transposed ? columns : rows).take(item);
      const unsigned row_in_tile = is_transposed ? inner : outer;
      const unsigned column_in_tile = is_transposed ? outer : inner;
      const std::size_t matrix = first_matrix_ + item;
      const std::size_t row = first_row_ + row_in_tile;
      const std::size_t column = first_column_ + column_in_tile;
      const unsigned place =
          (((item << rows.in_tile_log2) + row_in_tile) << columns.in_tile_log2) + column_in_tile;
      if (matrix < count.size && row < rows.size && column < columns.size) {
        // The padding spreads a column over the banks.
        visit(place + (place / kernels::warp_threads),
              is_transposed ? (((matrix * columns.size) + column) * rows.size) + row
                            : (((matrix * rows.size) + row) * columns.size) + column);
      }
    }
  }

 private:
  const Matrices& shape_;
  std::size_t first_matrix_;
  std::size_t first_row_;
  std::size_t first_column_;
};

template <class Item>
struct Move {
  const Item* from = nullptr;  ///< Null for no array.
  Item* to = nullptr;

  __device__ void through_shared_memory(const Tile& tile) const {
    __shared__ Item items[(1 << tile_log2) + ((1 << tile_log2) / kernels::warp_threads)];
    if (from != nullptr) {
      tile.for_each<false>([&](unsigned place, std::size_t at) { items[place] = from[at]; });
      __syncthreads();
      tile.for_each<true>([&](unsigned place, std::size_t at) { to[at] = items[place]; });
    }
  }
};

/// `Bits` is unsigned, so the two arrays never share their memory.
template <class Bits>
__global__ void __launch_bounds__(transpose_threads)
    transpose_kernel(const __grid_constant__ Matrices shape, Move<Bits> keys,
                     Move<std::int64_t> indices) {
  const Tile tile(shape);
  keys.through_shared_memory(tile);
  indices.through_shared_memory(tile);
}

template <class Bits>
cudaError_t transpose(const Matrices& shape, Move<Bits> keys, Move<std::int64_t> indices,
                      cudaStream_t stream) {
  const std::size_t tiles = shape.count.tiles() * shape.rows.tiles() * shape.columns.tiles();
  return kernels::Launch{tiles, transpose_threads, stream}(transpose_kernel<Bits>, shape, keys,
                                                           indices);
}

}  // namespace cubscope::native
