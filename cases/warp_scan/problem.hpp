#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

struct WarpScanProblem : OnTiles<TileSums<Summed::prefixes>, WarpSumTiles> {
  static constexpr const char* family = "warp_scan";
  using OnTiles::OnTiles;
};

}  // namespace cubscope
