#include "cases/block_sort/on_chip.cuh"

namespace cubscope::block_sort_resident {
namespace {

using Key = BlockSortProblem::Key;

constexpr int repetitions = 16;

/// A block loads one whole tile, sorts it `sorts` times and stores the last result. With no sorts
/// it is the baseline, whose time is that of the load and the store.
template <class Tile>
__global__ void __launch_bounds__(Tile::threads) sort_tiles(const Key* in, Key* out, int sorts) {
  using Block = OnChip<Tile>;
  __shared__ typename Block::Storage storage;
  Key loaded[Tile::items];
  typename Block::Load(storage.load).Load(in + (blockIdx.x * Tile::size), loaded);

  // Every sort starts from the loaded keys: sorted ones would meet other bank conflicts.
  Key keys[Tile::items];
  memcpy(keys, loaded, sizeof(keys));
  for (int sort = 0; sort < sorts; ++sort) {
    memcpy(keys, loaded, sizeof(keys));
    __syncthreads();
    typename Block::Sort(storage.sort).Sort(keys);
  }
  __syncthreads();
  typename Block::Store(storage.store).Store(out + (blockIdx.x * Tile::size), keys);
}

template <class Tile>
void measure(const BlockSortProblem& problem, Trial& trial) {
  if constexpr (Tile::fits_on_chip) {
    const auto launch = [&](int sorts) {
      sort_tiles<Tile><<<problem.tiles, Tile::threads, 0, trial.stream()>>>(
          problem.keys_in.as<Key>(), problem.keys_out.as<Key>(), sorts);
    };
    trial.measure([&] { launch(repetitions); },
                  {.baseline = [&] { launch(0); }, .repetitions = repetitions});
  }
}

void run(BlockSortProblem& problem, Trial& trial) {
  RadixTiles::visit(problem.tile, [&](auto tile) { measure<decltype(tile)>(problem, trial); });
}

const RegisterVariant<BlockSortProblem> variant(
    {.name = "resident",
     .api = "cub::BlockRadixSort on keys already in registers",
     .declines = declines_large_tile},
    run);

}  // namespace
}  // namespace cubscope::block_sort_resident
