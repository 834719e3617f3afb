#include <cub/block/block_radix_sort.cuh>

#include "cases/block_sort/problem.hpp"

namespace cubscope::block_sort_global {
namespace {

using Key = BlockSortProblem::Key;

template <class Tile>
using Sort = cub::BlockRadixSort<Key, Tile::threads, Tile::items>;

/// A block sorts one whole tile in place, with no shared memory, so a tile may be larger than that
/// holds. Each block needs storage of its own. __syncthreads orders its use in global memory too.
template <class Tile>
__global__ void __launch_bounds__(Tile::threads)
    sort_tiles(Key* keys, typename Sort<Tile>::TempStorage* storage) {
  using ThreadKeys = Key[Tile::items];
  auto* tile = reinterpret_cast<ThreadKeys*>(keys + (blockIdx.x * Tile::size));
  Sort<Tile>(storage[blockIdx.x]).Sort(tile[threadIdx.x]);
}

template <class Tile>
void measure(const BlockSortProblem& problem, Trial& trial) {
  auto* storage =
      trial.workspace().scratch<typename Sort<Tile>::TempStorage>("temp_storage", problem.tiles);
  trial.workspace().restore_before_launch(problem.keys_out, problem.keys_in);
  trial.measure([&] {
    sort_tiles<Tile>
        <<<problem.tiles, Tile::threads, 0, trial.stream()>>>(problem.keys_out.as<Key>(), storage);
  });
}

void run(BlockSortProblem& problem, Trial& trial) {
  RadixTiles::visit(problem.tile, [&](auto tile) { measure<decltype(tile)>(problem, trial); });
}

const RegisterVariant<BlockSortProblem> variant(
    {.name = "global", .api = "cub::BlockRadixSort with keys and TempStorage in global memory"},
    run);

}  // namespace
}  // namespace cubscope::block_sort_global
