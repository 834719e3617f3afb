#include "cases/block_sort/on_chip.cuh"

namespace cubscope::block_sort_shared {
namespace {

using Key = BlockSortProblem::Key;

/// A block loads, sorts and stores one whole tile. The three steps share their storage, so a
/// barrier stands between each two.
template <class Tile>
__global__ void __launch_bounds__(Tile::threads) sort_tiles(const Key* in, Key* out) {
  using Block = OnChip<Tile>;
  __shared__ typename Block::Storage storage;
  Key keys[Tile::items];
  typename Block::Load(storage.load).Load(in + (blockIdx.x * Tile::size), keys);
  __syncthreads();
  typename Block::Sort(storage.sort).Sort(keys);
  __syncthreads();
  typename Block::Store(storage.store).Store(out + (blockIdx.x * Tile::size), keys);
}

template <class Tile>
void measure(const BlockSortProblem& problem, Trial& trial) {
  if constexpr (Tile::fits_on_chip) {
    trial.measure([&] {
      sort_tiles<Tile><<<problem.tiles, Tile::threads, 0, trial.stream()>>>(
          problem.keys_in.as<Key>(), problem.keys_out.as<Key>());
    });
  }
}

void run(BlockSortProblem& problem, Trial& trial) {
  RadixTiles::visit(problem.tile, [&](auto tile) { measure<decltype(tile)>(problem, trial); });
}

const RegisterVariant<BlockSortProblem> variant(
    {.name = "shared",
     .api = "cub::BlockRadixSort between BlockLoad and BlockStore",
     .declines = declines_large_tile},
    run);

}  // namespace
}  // namespace cubscope::block_sort_shared
