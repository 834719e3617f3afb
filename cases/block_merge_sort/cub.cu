#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>

#include "cases/block_merge_sort/problem.hpp"
#include "cases/collectives/repeat.cuh"

namespace cubscope::block_merge_sort_cub {
namespace {

const RegisterFamily<BlockMergeSortProblem> family(
    collective_family<BlockMergeSortProblem>("each tile sorted by a block"));

template <class T, class Tile>
struct MergeSort {
  using Block = cub::BlockMergeSort<T, Tile::threads, Tile::items>;
  using Storage = Block::TempStorage;

  __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
    Block(storage).Sort(items, collectives::Ascending{});
  }
};

/// `BlockMergeSort` has one algorithm, and this is the other choice.
template <class T, class Tile>
struct RadixSort {
  using Block = cub::BlockRadixSort<T, Tile::threads, Tile::items>;
  using Storage = Block::TempStorage;

  __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
    Block(storage).Sort(items);
  }
};

const RegisterVariant<BlockMergeSortProblem> merge({.name = "cub", .api = "cub::BlockMergeSort"},
                                                   collectives::measure<MergeSort>);
const RegisterVariant<BlockMergeSortProblem> radix({.name = "cub_radix",
                                                    .api = "cub::BlockRadixSort"},
                                                   collectives::measure<RadixSort>);

}  // namespace
}  // namespace cubscope::block_merge_sort_cub
