#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_radix_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

#define CUBSCOPE_DECOMPOSING   \
  (template <class Decomposer, \
             ::std::enable_if_t<::cubscope::checked::are_operators<Decomposer>, int> = 0>)

// The three ways to choose the key's bits.
#define CUBSCOPE_BLOCK_SORT(Name, arrays, names)                                                \
  CUBSCOPE_OPERATION((), void, Name,                                                            \
                     (CUBSCOPE_LIST arrays, int begin_bit = 0, int end_bit = sizeof(KeyT) * 8), \
                     (CUBSCOPE_LIST names, begin_bit, end_bit), )                               \
  CUBSCOPE_OPERATION(CUBSCOPE_DECOMPOSING, void, Name,                                          \
                     (CUBSCOPE_LIST arrays, Decomposer decomposer),                             \
                     (CUBSCOPE_LIST names, decomposer), )                                       \
  CUBSCOPE_OPERATION(CUBSCOPE_DECOMPOSING, void, Name,                                          \
                     (CUBSCOPE_LIST arrays, Decomposer decomposer, int begin_bit, int end_bit), \
                     (CUBSCOPE_LIST names, decomposer, begin_bit, end_bit), )

#define CUBSCOPE_BLOCK_SORTS(Name)                        \
  CUBSCOPE_BLOCK_SORT(Name, (KeyT(&keys)[Items]), (keys)) \
  CUBSCOPE_BLOCK_SORT(Name, (KeyT(&keys)[Items], ValueT(&values)[Items]), (keys, values))

CUB_NAMESPACE_BEGIN

template <class KeyT, int DimX, int Items, class ValueT = NullType, int RadixBits = 4,
          bool Memoize = true, BlockScanAlgorithm Scan = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig Banks = cudaSharedMemBankSizeFourByte, int DimY = 1,
          int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockRadixSort : public UncheckedBlockRadixSort<KeyT, DimX, Items, ValueT, RadixBits, Memoize,
                                                      Scan, Banks, DimY, DimZ> {
  using Base = UncheckedBlockRadixSort<KeyT, DimX, Items, ValueT, RadixBits, Memoize, Scan, Banks,
                                       DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockRadixSort, block_radix_sort, (Block<DimX, DimY, DimZ>), true)

  // CUB's own kernels call it with tags.
  template <class... Arguments, ::std::enable_if_t<sizeof...(Arguments) >= 6, int> = 0>
  __device__ __forceinline__ void SortBlockedToStriped(Arguments&&... arguments) {
    Base::SortBlockedToStriped(arguments...);
  }

  CUBSCOPE_BLOCK_SORTS(Sort)
  CUBSCOPE_BLOCK_SORTS(SortDescending)
  CUBSCOPE_BLOCK_SORTS(SortBlockedToStriped)
  CUBSCOPE_BLOCK_SORTS(SortDescendingBlockedToStriped)
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
