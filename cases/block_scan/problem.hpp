#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

struct BlockScanProblem : OnTiles<TileSums<Summed::prefixes>, BlockTiles> {
  static constexpr const char* family = "block_scan";
  using OnTiles::OnTiles;
};

}  // namespace cubscope
