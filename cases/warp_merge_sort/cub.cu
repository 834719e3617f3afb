#include <cub/warp/warp_merge_sort.cuh>

#include "cases/collectives/repeat.cuh"
#include "cases/warp_merge_sort/problem.hpp"

namespace cubscope::warp_merge_sort_cub {
namespace {

const RegisterFamily<WarpMergeSortProblem> family(
    collective_family<WarpMergeSortProblem>("each tile sorted by a logical warp"));

template <class T, class Tile>
struct MergeSort {
  using Warp = cub::WarpMergeSort<T, Tile::items, Tile::threads>;
  using Storage = Warp::TempStorage;

  __device__ static void apply(Storage& storage, T (&items)[Tile::items]) {
    Warp(storage).Sort(items, collectives::Ascending{});
  }
};

const RegisterVariant<WarpMergeSortProblem> variant({.name = "cub", .api = "cub::WarpMergeSort"},
                                                    collectives::measure<MergeSort>);

}  // namespace
}  // namespace cubscope::warp_merge_sort_cub
