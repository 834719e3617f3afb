#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_histogram.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int DimX, int Items, int Bins,
          BlockHistogramAlgorithm Algorithm = BLOCK_HISTO_SORT, int DimY = 1,
          int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockHistogram : public UncheckedBlockHistogram<T, DimX, Items, Bins, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockHistogram<T, DimX, Items, Bins, Algorithm, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockHistogram, block_histogram, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_OPERATION((template <class CounterT>), void, InitHistogram, (CounterT * histogram),
                     (histogram), )
  CUBSCOPE_OPERATION((template <class CounterT>), void, Histogram,
                     (T(&items)[Items], CounterT* histogram), (items, histogram), )
  // With atomics, any threads may add to a histogram.
  CUBSCOPE_OPERATION((template <class CounterT>), void, Composite,
                     (T(&items)[Items], CounterT* histogram), (items, histogram),
                     Algorithm == BLOCK_HISTO_SORT ? DimX * DimY * DimZ : 0)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
