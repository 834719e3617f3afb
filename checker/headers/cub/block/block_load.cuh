#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_load.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT,
          int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockLoad : public UncheckedBlockLoad<T, DimX, Items, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockLoad<T, DimX, Items, Algorithm, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockLoad, block_load, (Block<DimX, DimY, DimZ>),
                                (Algorithm >= BLOCK_LOAD_TRANSPOSE))

  CUBSCOPE_LOADS(DimX * DimY * DimZ * Items)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
