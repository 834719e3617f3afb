#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

struct WarpReduceProblem : OnTiles<TileSums<Summed::total>, WarpSumTiles> {
  static constexpr const char* family = "warp_reduce";
  using OnTiles::OnTiles;
};

}  // namespace cubscope
