#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_merge_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class KeyT, int DimX, int Items, class ValueT = NullType, int DimY = 1, int DimZ = 1,
          bool /*Unroll*/ = true>
class BlockMergeSort : public UncheckedBlockMergeSort<KeyT, DimX, Items, ValueT, DimY, DimZ> {
  using Base = UncheckedBlockMergeSort<KeyT, DimX, Items, ValueT, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockMergeSort, block_merge_sort, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_MERGE_SORTS(Sort)
  CUBSCOPE_MERGE_SORTS(StableSort)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
