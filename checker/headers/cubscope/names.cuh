#pragma once

#include <cub/version.cuh>

// Every checked header comes here first.
#if CUB_VERSION < 200300
#error "cubscope's checker needs CUB 2.3 or later: build without its flags, or with such a CUB"
#elif CUB_VERSION >= 300600
#pragma message("cubscope knows CUB up to 3.5, and checks this newer one by those contracts")
#endif

// The classes that have a checked subclass. Between begin_cub.cuh and end.cuh each name stands for
// CUB's own class, as UncheckedName. So the subclass can take the name, and the kernels of CUB and
// Thrust compile to the same code as without the checker.

#define CUBSCOPE_SPELLING(Name) Name

#define BlockAdjacentDifference CUBSCOPE_SPELLING(BlockAdjacentDifference)
#define BlockDiscontinuity CUBSCOPE_SPELLING(BlockDiscontinuity)
#define BlockExchange CUBSCOPE_SPELLING(BlockExchange)
#define BlockHistogram CUBSCOPE_SPELLING(BlockHistogram)
#define BlockLoad CUBSCOPE_SPELLING(BlockLoad)
#define BlockMergeSort CUBSCOPE_SPELLING(BlockMergeSort)
#define BlockRadixRank CUBSCOPE_SPELLING(BlockRadixRank)
#define BlockRadixRankMatch CUBSCOPE_SPELLING(BlockRadixRankMatch)
#define BlockRadixRankMatchEarlyCounts CUBSCOPE_SPELLING(BlockRadixRankMatchEarlyCounts)
#define BlockRadixSort CUBSCOPE_SPELLING(BlockRadixSort)
#define BlockReduce CUBSCOPE_SPELLING(BlockReduce)
#define BlockRunLengthDecode CUBSCOPE_SPELLING(BlockRunLengthDecode)
#define BlockScan CUBSCOPE_SPELLING(BlockScan)
#define BlockShuffle CUBSCOPE_SPELLING(BlockShuffle)
#define BlockStore CUBSCOPE_SPELLING(BlockStore)
#define CachingDeviceAllocator CUBSCOPE_SPELLING(CachingDeviceAllocator)
#define DeviceAdjacentDifference CUBSCOPE_SPELLING(DeviceAdjacentDifference)
#define DeviceCopy CUBSCOPE_SPELLING(DeviceCopy)
#define DeviceFor CUBSCOPE_SPELLING(DeviceFor)
#define DeviceHistogram CUBSCOPE_SPELLING(DeviceHistogram)
#define DeviceMemcpy CUBSCOPE_SPELLING(DeviceMemcpy)
#define DeviceMerge CUBSCOPE_SPELLING(DeviceMerge)
#define DeviceMergeSort CUBSCOPE_SPELLING(DeviceMergeSort)
#define DevicePartition CUBSCOPE_SPELLING(DevicePartition)
#define DeviceRadixSort CUBSCOPE_SPELLING(DeviceRadixSort)
#define DeviceReduce CUBSCOPE_SPELLING(DeviceReduce)
#define DeviceRunLengthEncode CUBSCOPE_SPELLING(DeviceRunLengthEncode)
#define DeviceScan CUBSCOPE_SPELLING(DeviceScan)
#define DeviceSegmentedRadixSort CUBSCOPE_SPELLING(DeviceSegmentedRadixSort)
#define DeviceSegmentedReduce CUBSCOPE_SPELLING(DeviceSegmentedReduce)
#define DeviceSegmentedSort CUBSCOPE_SPELLING(DeviceSegmentedSort)
#define DeviceSelect CUBSCOPE_SPELLING(DeviceSelect)
#define DeviceTopK CUBSCOPE_SPELLING(DeviceTopK)
#define DeviceTransform CUBSCOPE_SPELLING(DeviceTransform)
#define WarpExchange CUBSCOPE_SPELLING(WarpExchange)
#define WarpLoad CUBSCOPE_SPELLING(WarpLoad)
#define WarpMergeSort CUBSCOPE_SPELLING(WarpMergeSort)
#define WarpReduce CUBSCOPE_SPELLING(WarpReduce)
#define WarpScan CUBSCOPE_SPELLING(WarpScan)
#define WarpStore CUBSCOPE_SPELLING(WarpStore)
