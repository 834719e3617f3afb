#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cub/block/block_scan.cuh>

// The scans inside a sort are covered by the sort's own checks.
#define BlockScan UncheckedBlockScan
#define BlockRadixSort UncheckedBlockRadixSort
#include_next <cub/block/block_radix_sort.cuh>
#undef BlockRadixSort
#undef BlockScan

#include <cubscope/block.cuh>

CUB_NAMESPACE_BEGIN

template <class KeyT, int DimX, int Items, class ValueT = NullType, int RadixBits = 4,
          bool Memoize = true, BlockScanAlgorithm Scan = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig Banks = cudaSharedMemBankSizeFourByte, int DimY = 1, int DimZ = 1>
class BlockRadixSort : public UncheckedBlockRadixSort<KeyT, DimX, Items, ValueT, RadixBits, Memoize,
                                                      Scan, Banks, DimY, DimZ> {
  using Base = UncheckedBlockRadixSort<KeyT, DimX, Items, ValueT, RadixBits, Memoize, Scan, Banks,
                                       DimY, DimZ>;
  using Site = ::cubscope::checked::Site;
  static constexpr auto primitive = ::cubscope::checked::BlockPrimitive::radix_sort;

 public:
  __device__ __forceinline__ BlockRadixSort(Site site = Site::Here()) {
    ::cubscope::checked::check_shape<primitive, DimX, DimY, DimZ>(site);
  }

  __device__ __forceinline__ BlockRadixSort(typename Base::TempStorage& storage,
                                            Site site = Site::Here())
      : Base(storage) {
    ::cubscope::checked::check_shape<primitive, DimX, DimY, DimZ>(site);
    ::cubscope::checked::check_storage<primitive>(storage, site);
  }
};

CUB_NAMESPACE_END
