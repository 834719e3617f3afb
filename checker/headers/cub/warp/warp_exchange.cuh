#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/warp/warp_exchange.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int Items, int Lanes = 32 CUBSCOPE_LEGACY_ARCH,
          WarpExchangeAlgorithm Algorithm = WARP_EXCHANGE_SMEM>
class WarpExchange
    : public UncheckedWarpExchange<T, Items, Lanes, CUBSCOPE_IN_CUB_2(0, ) Algorithm> {
  using Base = UncheckedWarpExchange<T, Items, Lanes, CUBSCOPE_IN_CUB_2(0, ) Algorithm>;
  CUBSCOPE_WATCHED(WarpExchange, warp_exchange, (Warp<Lanes>), true)

  CUBSCOPE_ARRAY_OPERATION(BlockedToStriped)
  CUBSCOPE_ARRAY_OPERATION(StripedToBlocked)
  CUBSCOPE_ARRAY_OPERATION(ScatterToStriped)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
