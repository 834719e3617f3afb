#pragma once

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

#include "cases/block_sort/problem.hpp"

namespace cubscope {

/// A block's three collectives, taking turns with one piece of shared memory.
template <class Tile>
struct OnChip {
  using Key = BlockSortProblem::Key;
  using Load = cub::BlockLoad<Key, Tile::threads, Tile::items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<Key, Tile::threads, Tile::items>;
  using Store = cub::BlockStore<Key, Tile::threads, Tile::items, cub::BLOCK_STORE_WARP_TRANSPOSE>;

  union Storage {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Store::TempStorage store;
  };
};

}  // namespace cubscope
