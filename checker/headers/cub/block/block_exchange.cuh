#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_exchange.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int Items, bool TimeSlicing = false, int DimY = 1,
          int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockExchange : public UncheckedBlockExchange<T, DimX, Items, TimeSlicing, DimY, DimZ> {
  using Base = UncheckedBlockExchange<T, DimX, Items, TimeSlicing, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockExchange, block_exchange, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_ARRAY_OPERATION(BlockedToStriped)
  CUBSCOPE_ARRAY_OPERATION(BlockedToWarpStriped)
  CUBSCOPE_ARRAY_OPERATION(StripedToBlocked)
  CUBSCOPE_ARRAY_OPERATION(WarpStripedToBlocked)
  CUBSCOPE_ARRAY_OPERATION(ScatterToBlocked)
  CUBSCOPE_ARRAY_OPERATION(ScatterToStriped)
  CUBSCOPE_ARRAY_OPERATION(ScatterToStripedFlagged)
  CUBSCOPE_ARRAY_OPERATION(ScatterToStripedGuarded)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
