#include <cub/block/block_reduce.cuh>

#include "cases/block_reduce/problem.hpp"
#include "cases/collectives/repeat.cuh"

namespace cubscope::block_reduce_cub {
namespace {

const RegisterFamily<BlockReduceProblem> family(
    collective_family<BlockReduceProblem>("the sum of each tile, by a block"));

template <cub::BlockReduceAlgorithm algorithm>
struct Algorithm {
  template <class T, class Tile>
  struct Sum {
    using Block = cub::BlockReduce<T, Tile::threads, algorithm>;
    using Storage = Block::TempStorage;

    __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
      items[0] = Block(storage).Sum(items);
    }
  };

  explicit Algorithm(const char* name)
      : variant({.name = name, .api = "cub::BlockReduce"},
                collectives::measure<Sum, BlockReduceProblem>) {}

  RegisterVariant<BlockReduceProblem> variant;
};

const Algorithm<cub::BLOCK_REDUCE_RAKING> raking("raking");
const Algorithm<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY> raking_commutative_only(
    "raking_commutative_only");
const Algorithm<cub::BLOCK_REDUCE_WARP_REDUCTIONS> warp_reductions("warp_reductions");
#if CUB_VERSION >= 300200
const Algorithm<cub::BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC> with_atomics(
    "nondeterministic");
#endif

}  // namespace
}  // namespace cubscope::block_reduce_cub
