#include <cub/warp/warp_scan.cuh>

#include "cases/collectives/repeat.cuh"
#include "cases/warp_scan/problem.hpp"

namespace cubscope::warp_scan_cub {
namespace {

const RegisterFamily<WarpScanProblem> family(
    collective_family<WarpScanProblem>("inclusive sums within each tile, by a logical warp"));

template <class T, class Tile>
struct Sum {
  using Warp = cub::WarpScan<T, Tile::threads>;
  using Storage = Warp::TempStorage;

  __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
    if constexpr (Tile::items == 1) {
      Warp(storage).InclusiveSum(items[0], items[0]);
    } else {
      for (int i = 1; i < Tile::items; ++i) {
        items[i] += items[i - 1];
      }
      T before{};
      Warp(storage).ExclusiveSum(items[Tile::items - 1], before);
      for (T& item : items) {
        item += before;
      }
    }
  }
};

const RegisterVariant<WarpScanProblem> variant({.name = "cub", .api = "cub::WarpScan"},
                                               collectives::measure<Sum>);

}  // namespace
}  // namespace cubscope::warp_scan_cub
