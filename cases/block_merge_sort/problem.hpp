#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

struct BlockMergeSortProblem : OnTiles<TileSorts, BlockTiles> {
  static constexpr const char* family = "block_merge_sort";
  using OnTiles::OnTiles;
};

}  // namespace cubscope
