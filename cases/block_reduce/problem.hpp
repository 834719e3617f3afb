#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

struct BlockReduceProblem : OnTiles<TileSums<Summed::total>, BlockTiles> {
  static constexpr const char* family = "block_reduce";
  using OnTiles::OnTiles;
};

}  // namespace cubscope
