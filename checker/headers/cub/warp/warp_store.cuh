#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/warp/warp_store.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT,
          int Lanes = 32 CUBSCOPE_LEGACY_ARCH>
class WarpStore : public UncheckedWarpStore<T, Items, Algorithm, Lanes> {
  using Base = UncheckedWarpStore<T, Items, Algorithm, Lanes>;
  CUBSCOPE_WATCHED_WITH_STORAGE(WarpStore, warp_store, (Warp<Lanes>),
                                Algorithm == WARP_STORE_TRANSPOSE)

  CUBSCOPE_STORES(Lanes* Items)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
