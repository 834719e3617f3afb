#include <cub/block/block_scan.cuh>

#include "cases/block_scan/problem.hpp"
#include "cases/collectives/repeat.cuh"

namespace cubscope::block_scan_cub {
namespace {

const RegisterFamily<BlockScanProblem> family(
    collective_family<BlockScanProblem>("inclusive sums within each tile, by a block"));

template <cub::BlockScanAlgorithm algorithm>
struct Algorithm {
  template <class T, class Tile>
  struct Sum {
    using Block = cub::BlockScan<T, Tile::threads, algorithm>;
    using Storage = Block::TempStorage;

    __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
      Block(storage).InclusiveSum(items, items);
    }
  };

  explicit Algorithm(const char* name)
      : variant({.name = name, .api = "cub::BlockScan"},
                collectives::measure<Sum, BlockScanProblem>) {}

  RegisterVariant<BlockScanProblem> variant;
};

const Algorithm<cub::BLOCK_SCAN_RAKING> raking("raking");
const Algorithm<cub::BLOCK_SCAN_RAKING_MEMOIZE> raking_memoize("raking_memoize");
const Algorithm<cub::BLOCK_SCAN_WARP_SCANS> warp_scans("warp_scans");

}  // namespace
}  // namespace cubscope::block_scan_cub
