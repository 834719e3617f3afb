#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_radix_rank.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

// The lists hold what follows the extractor of digits.
#define CUBSCOPE_RANKS_WITH(types, parameters, names)                                         \
  CUBSCOPE_OPERATION(                                                                         \
      (template <class Bits, int Keys, class Extractor CUBSCOPE_LIST types>), void, RankKeys, \
      (Bits(&keys)[Keys], int (&ranks)[Keys], Extractor extractor CUBSCOPE_LIST parameters),  \
      (keys, ranks, extractor CUBSCOPE_LIST names), )

#define CUBSCOPE_RANKS                                                                          \
  CUBSCOPE_RANKS_WITH((), (), ())                                                               \
  CUBSCOPE_RANKS_WITH((, int Bins), (, int (&prefix)[Bins]), (, prefix))                        \
  CUBSCOPE_RANKS_WITH((, class Callback), (, Callback callback), (, callback))                  \
  CUBSCOPE_RANKS_WITH((, class Callback, int Bins), (, int (&prefix)[Bins], Callback callback), \
                      (, prefix, callback))

CUB_NAMESPACE_BEGIN

template <int DimX, int RadixBits, bool Descending, bool Memoize = true,
          BlockScanAlgorithm Scan = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig Banks = cudaSharedMemBankSizeFourByte, int DimY = 1,
          int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockRadixRank : public UncheckedBlockRadixRank<DimX, RadixBits, Descending, Memoize, Scan,
                                                      Banks, DimY, DimZ> {
  using Base =
      UncheckedBlockRadixRank<DimX, RadixBits, Descending, Memoize, Scan, Banks, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockRadixRank, block_radix_rank, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_RANKS
};

template <int DimX, int RadixBits, bool Descending, BlockScanAlgorithm Scan = BLOCK_SCAN_WARP_SCANS,
          int DimY = 1, int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockRadixRankMatch
    : public UncheckedBlockRadixRankMatch<DimX, RadixBits, Descending, Scan, DimY, DimZ> {
  using Base = UncheckedBlockRadixRankMatch<DimX, RadixBits, Descending, Scan, DimY, DimZ>;
  CUBSCOPE_WATCHED(BlockRadixRankMatch, block_radix_rank, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_RANKS
};

template <int DimX, int RadixBits, bool Descending, BlockScanAlgorithm Scan = BLOCK_SCAN_WARP_SCANS,
          WarpMatchAlgorithm Match = WARP_MATCH_ANY, int Parts = 1>
struct BlockRadixRankMatchEarlyCounts
    : UncheckedBlockRadixRankMatchEarlyCounts<DimX, RadixBits, Descending, Scan, Match, Parts> {
 private:
  using Base =
      UncheckedBlockRadixRankMatchEarlyCounts<DimX, RadixBits, Descending, Scan, Match, Parts>;
  CUBSCOPE_WATCHED(BlockRadixRankMatchEarlyCounts, block_radix_rank, (Block<DimX, 1, 1>), true)

  CUBSCOPE_RANKS
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
