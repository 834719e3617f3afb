#pragma once

#include "cases/collectives/tiled_problems.hpp"

namespace cubscope {

/// Each item plus its place in its tile. A thread works that out from where the item should be in
/// its registers, so a wrong arrangement shows even if the store undoes it.
class BlockLoadStoreProblem : public TiledProblem {
 public:
  static constexpr const char* family = "block_load_store";
  using Types = TypeList<std::uint32_t, std::uint64_t>;
  using Tiles = BlockTiles;

  BlockLoadStoreProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;
};

}  // namespace cubscope
