#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

#include "cases/block_load_store/problem.hpp"

namespace cubscope::block_load_store_cub {
namespace {

/// A block copies one tile, and adds to each item the position in the tile at which the load should
/// have put it. A load and a store that misplace items alike would pass as a plain copy, but not
/// so. Only the last tile can be partial.
template <cub::BlockLoadAlgorithm load, cub::BlockStoreAlgorithm store, class T, class Tile>
__global__ void __launch_bounds__(Tile::threads) load_and_store(T* in, T* out, std::size_t n) {
  using Load = cub::BlockLoad<T, Tile::threads, Tile::items, load>;
  using Store = cub::BlockStore<T, Tile::threads, Tile::items, store>;
  __shared__ union {
    typename Load::TempStorage loading;
    typename Store::TempStorage storing;
  } storage;
  const std::size_t first = blockIdx.x * Tile::size;
  const bool is_whole = n - first >= Tile::size;
  const auto rest = static_cast<int>(n - first);

  T items[Tile::items];
  if (is_whole) {
    Load(storage.loading).Load(in + first, items);
  } else {
    Load(storage.loading).Load(in + first, items, rest, T{});
  }
  for (unsigned i = 0; i < Tile::items; ++i) {
    items[i] += load == cub::BLOCK_LOAD_STRIPED ? (i * Tile::threads) + threadIdx.x
                                                : (threadIdx.x * Tile::items) + i;
  }
  __syncthreads();  // The store takes over the load's storage.
  if (is_whole) {
    Store(storage.storing).Store(out + first, items);
  } else {
    Store(storage.storing).Store(out + first, items, rest);
  }
}

/// The loads and stores are the work here, so the whole kernel is timed.
template <cub::BlockLoadAlgorithm load, cub::BlockStoreAlgorithm store>
void run(BlockLoadStoreProblem& problem, Trial& trial) {
  BlockLoadStoreProblem::Types::visit(problem.input.type, [&]<class T>(T) {
    BlockLoadStoreProblem::Tiles::visit(problem.tile, [&]<class Tile>(Tile) {
      trial.measure([&] {
        load_and_store<load, store, T, Tile>
            <<<static_cast<unsigned>(problem.tiles()), Tile::threads, 0, trial.stream()>>>(
                problem.input.as<T>(), problem.output.as<T>(), problem.input.size);
      });
    });
  });
}

template <cub::BlockLoadAlgorithm load, cub::BlockStoreAlgorithm store>
RegisterVariant<BlockLoadStoreProblem> algorithm(const char* name) {
  return {{.name = name, .api = "cub::BlockLoad and cub::BlockStore"}, run<load, store>};
}

const std::array variants{
    algorithm<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_DIRECT>("direct"),
    algorithm<cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_STRIPED>("striped"),
    algorithm<cub::BLOCK_LOAD_VECTORIZE, cub::BLOCK_STORE_VECTORIZE>("vectorize"),
    algorithm<cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_STORE_TRANSPOSE>("transpose"),
    algorithm<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE>("warp_transpose"),
    algorithm<cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,
              cub::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>("warp_transpose_timesliced"),
};

}  // namespace
}  // namespace cubscope::block_load_store_cub
