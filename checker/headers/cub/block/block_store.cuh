#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_store.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT,
          int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockStore : public UncheckedBlockStore<T, DimX, Items, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockStore<T, DimX, Items, Algorithm, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockStore, block_store, (Block<DimX, DimY, DimZ>),
                                (Algorithm >= BLOCK_STORE_TRANSPOSE))

  CUBSCOPE_STORES(DimX * DimY * DimZ * Items)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
