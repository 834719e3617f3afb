#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_adjacent_difference.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

// The lists hold what follows the operator. Threads past a partial tile need not come.
#define CUBSCOPE_SUBTRACTS(Name, parameters, names, ...)                                   \
  CUBSCOPE_OPERATION((template <int Items, class Output, class Op>), void, Name,           \
                     (T(&in)[Items], Output(&out)[Items], Op op CUBSCOPE_LIST parameters), \
                     (in, out, op CUBSCOPE_LIST names), __VA_ARGS__)

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockAdjacentDifference : public UncheckedBlockAdjacentDifference<T, DimX, DimY, DimZ> {
  using Base = UncheckedBlockAdjacentDifference<T, DimX, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockAdjacentDifference, block_adjacent_difference,
                                (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_SUBTRACTS(SubtractLeft, (), (), )
  CUBSCOPE_SUBTRACTS(SubtractLeft, (, T before), (, before), )
  CUBSCOPE_SUBTRACTS(SubtractLeftPartialTile, (, int valid), (, valid), (valid + Items - 1) / Items)
  CUBSCOPE_SUBTRACTS(SubtractLeftPartialTile, (, int valid, T before), (, valid, before),
                     (valid + Items - 1) / Items)
  CUBSCOPE_SUBTRACTS(SubtractRight, (), (), )
  CUBSCOPE_SUBTRACTS(SubtractRight, (, T after), (, after), )
  CUBSCOPE_SUBTRACTS(SubtractRightPartialTile, (, int valid), (, valid),
                     (valid + Items - 1) / Items)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
