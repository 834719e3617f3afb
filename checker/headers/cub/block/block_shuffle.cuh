#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_shuffle.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

#define CUBSCOPE_SHIFTS(Name)                                                             \
  CUBSCOPE_OPERATION((template <int Items>), void, Name, (T(&in)[Items], T(&out)[Items]), \
                     (in, out), )                                                         \
  CUBSCOPE_OPERATION((template <int Items>), void, Name,                                  \
                     (T(&in)[Items], T(&out)[Items], T & shifted_out), (in, out, shifted_out), )

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockShuffle : public UncheckedBlockShuffle<T, DimX, DimY, DimZ> {
  using Base = UncheckedBlockShuffle<T, DimX, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockShuffle, block_shuffle, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_OPERATION((), void, Offset, (T in, T& out, int distance = 1), (in, out, distance), )
  CUBSCOPE_OPERATION((), void, Rotate, (T in, T& out, unsigned distance = 1), (in, out, distance), )
  CUBSCOPE_SHIFTS(Up)
  CUBSCOPE_SHIFTS(Down)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
