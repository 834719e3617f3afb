#include <cub/warp/warp_reduce.cuh>

#include "cases/collectives/repeat.cuh"
#include "cases/warp_reduce/problem.hpp"

namespace cubscope::warp_reduce_cub {
namespace {

const RegisterFamily<WarpReduceProblem> family(
    collective_family<WarpReduceProblem>("the sum of each tile, by a logical warp"));

template <class T, class Tile>
struct Sum {
  using Warp = cub::WarpReduce<T, Tile::threads>;
  using Storage = Warp::TempStorage;

  __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
    for (int i = 1; i < Tile::items; ++i) {
      items[0] += items[i];
    }
    items[0] = Warp(storage).Sum(items[0]);
  }
};

const RegisterVariant<WarpReduceProblem> variant({.name = "cub", .api = "cub::WarpReduce"},
                                                 collectives::measure<Sum>);

}  // namespace
}  // namespace cubscope::warp_reduce_cub
