#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/warp/warp_reduce.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

#define CUBSCOPE_WARP_REDUCTIONS(Name)                  \
  using Base::Name;                                     \
  CUBSCOPE_OPERATION((), T, Name, (T input), (input), ) \
  CUBSCOPE_OPERATION((), T, Name, (T input, int valid), (input, valid), valid)

#define CUBSCOPE_WARP_SEGMENTS(Name)                                                \
  CUBSCOPE_OPERATION((template <class FlagT>), T, Name##Sum, (T input, FlagT flag), \
                     (input, flag), )                                               \
  CUBSCOPE_OPERATION((template <class Op, class FlagT>), T, Name##Reduce,           \
                     (T input, FlagT flag, Op op), (input, flag, op), )

CUB_NAMESPACE_BEGIN

template <class T, int Lanes = 32 CUBSCOPE_LEGACY_ARCH>
class WarpReduce : public UncheckedWarpReduce<T, Lanes> {
  using Base = UncheckedWarpReduce<T, Lanes>;
  CUBSCOPE_WATCHED(WarpReduce, warp_reduce, (Warp<Lanes>), true)

  using Base::Reduce;
  CUBSCOPE_OPERATION((template <class Op>), T, Reduce, (T input, Op op), (input, op), )
  CUBSCOPE_OPERATION((template <class Op>), T, Reduce, (T input, Op op, int valid),
                     (input, op, valid), valid)

  CUBSCOPE_WARP_REDUCTIONS(Sum)
  CUBSCOPE_SINCE_3_1(CUBSCOPE_WARP_REDUCTIONS(Min) CUBSCOPE_WARP_REDUCTIONS(Max))
  CUBSCOPE_WARP_SEGMENTS(HeadSegmented)
  CUBSCOPE_WARP_SEGMENTS(TailSegmented)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
