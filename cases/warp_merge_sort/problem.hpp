#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

struct WarpMergeSortProblem : OnTiles<TileSorts, WarpSortTiles> {
  static constexpr const char* family = "warp_merge_sort";
  using OnTiles::OnTiles;
};

}  // namespace cubscope
