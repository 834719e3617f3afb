#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_discontinuity.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

#define CUBSCOPE_FLAGS(name) FlagT(&name)[Items]
#define CUBSCOPE_FLAGGING(Name, parameters, names) \
  CUBSCOPE_OPERATION((template <int Items, class FlagT, class Op>), void, Name, parameters, names, )

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockDiscontinuity : public UncheckedBlockDiscontinuity<T, DimX, DimY, DimZ> {
  using Base = UncheckedBlockDiscontinuity<T, DimX, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockDiscontinuity, block_discontinuity, (Block<DimX, DimY, DimZ>),
                                true)

  using Base::FlagHeads;
  CUBSCOPE_FLAGGING(FlagHeads, (CUBSCOPE_FLAGS(heads), T (&in)[Items], Op op), (heads, in, op))
  CUBSCOPE_FLAGGING(FlagHeads, (CUBSCOPE_FLAGS(heads), T (&in)[Items], Op op, T before),
                    (heads, in, op, before))
  CUBSCOPE_FLAGGING(FlagHeads, (CUBSCOPE_FLAGS(heads), T (&in)[Items], T (&earlier)[Items], Op op),
                    (heads, in, earlier, op))
  CUBSCOPE_FLAGGING(FlagHeads,
                    (CUBSCOPE_FLAGS(heads), T (&in)[Items], T (&earlier)[Items], Op op, T before),
                    (heads, in, earlier, op, before))

  using Base::FlagTails;
  CUBSCOPE_FLAGGING(FlagTails, (CUBSCOPE_FLAGS(tails), T (&in)[Items], Op op), (tails, in, op))
  CUBSCOPE_FLAGGING(FlagTails, (CUBSCOPE_FLAGS(tails), T (&in)[Items], Op op, T after),
                    (tails, in, op, after))

  using Base::FlagHeadsAndTails;
  CUBSCOPE_FLAGGING(FlagHeadsAndTails,
                    (CUBSCOPE_FLAGS(heads), CUBSCOPE_FLAGS(tails), T (&in)[Items], Op op),
                    (heads, tails, in, op))
  CUBSCOPE_FLAGGING(FlagHeadsAndTails,
                    (CUBSCOPE_FLAGS(heads), CUBSCOPE_FLAGS(tails), T after, T (&in)[Items], Op op),
                    (heads, tails, after, in, op))
  CUBSCOPE_FLAGGING(FlagHeadsAndTails,
                    (CUBSCOPE_FLAGS(heads), T before, CUBSCOPE_FLAGS(tails), T (&in)[Items], Op op),
                    (heads, before, tails, in, op))
  CUBSCOPE_FLAGGING(FlagHeadsAndTails,
                    (CUBSCOPE_FLAGS(heads), T before, CUBSCOPE_FLAGS(tails), T after,
                     T (&in)[Items], Op op),
                    (heads, before, tails, after, in, op))
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
