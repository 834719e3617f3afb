#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_reduce.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int DimX, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockReduce : public UncheckedBlockReduce<T, DimX, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockReduce<T, DimX, Algorithm, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockReduce, block_reduce, (Block<DimX, DimY, DimZ>), true)

  using Base::Reduce;
  CUBSCOPE_OPERATION((template <class Op>), T, Reduce, (T input, Op op), (input, op), )
  CUBSCOPE_OPERATION((template <int Items, class Op>), T, Reduce, (T(&inputs)[Items], Op op),
                     (inputs, op), )
  CUBSCOPE_OPERATION((template <class Op>), T, Reduce, (T input, Op op, int valid),
                     (input, op, valid), valid)

  using Base::Sum;
  CUBSCOPE_OPERATION((), T, Sum, (T input), (input), )
  CUBSCOPE_OPERATION((template <int Items>), T, Sum, (T(&inputs)[Items]), (inputs), )
  CUBSCOPE_OPERATION((), T, Sum, (T input, int valid), (input, valid), valid)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
