#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/warp/warp_merge_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class KeyT, int Items, int Lanes = 32, class ValueT = NullType CUBSCOPE_LEGACY_ARCH>
class WarpMergeSort : public UncheckedWarpMergeSort<KeyT, Items, Lanes, ValueT> {
  using Base = UncheckedWarpMergeSort<KeyT, Items, Lanes, ValueT>;
  CUBSCOPE_WATCHED(WarpMergeSort, warp_merge_sort, (Warp<Lanes>), true)

  CUBSCOPE_MERGE_SORTS(Sort)
  CUBSCOPE_MERGE_SORTS(StableSort)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
