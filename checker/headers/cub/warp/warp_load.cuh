#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/warp/warp_load.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT,
          int Lanes = 32 CUBSCOPE_LEGACY_ARCH>
class WarpLoad : public UncheckedWarpLoad<T, Items, Algorithm, Lanes> {
  using Base = UncheckedWarpLoad<T, Items, Algorithm, Lanes>;
  CUBSCOPE_WATCHED_WITH_STORAGE(WarpLoad, warp_load, (Warp<Lanes>),
                                Algorithm == WARP_LOAD_TRANSPOSE)

  CUBSCOPE_LOADS(Lanes* Items)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
