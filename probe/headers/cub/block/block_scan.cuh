#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#define BlockScan UncheckedBlockScan
#include_next <cub/block/block_scan.cuh>
#undef BlockScan

#include <cubscope/block.cuh>

CUB_NAMESPACE_BEGIN

template <class T, int DimX, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int DimY = 1,
          int DimZ = 1>
class BlockScan : public UncheckedBlockScan<T, DimX, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockScan<T, DimX, Algorithm, DimY, DimZ>;
  using Site = ::cubscope::checked::Site;
  static constexpr auto primitive = ::cubscope::checked::BlockPrimitive::scan;

 public:
  __device__ __forceinline__ BlockScan(Site site = Site::Here()) {
    ::cubscope::checked::check_shape<primitive, DimX, DimY, DimZ>(site);
  }

  __device__ __forceinline__ BlockScan(typename Base::TempStorage& storage,
                                       Site site = Site::Here())
      : Base(storage) {
    ::cubscope::checked::check_shape<primitive, DimX, DimY, DimZ>(site);
    ::cubscope::checked::check_storage<primitive>(storage, site);
  }
};

CUB_NAMESPACE_END
