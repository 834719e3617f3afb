#include "profiler/runtime/cub_kernels.hpp"

#include <algorithm>
#include <array>

#include "probe/kernel_names.hpp"

namespace cubscope {
namespace {

// CUB 2.3 to 3.5.
constexpr auto signatures = [] {
  using enum Step;
  using enum Algorithm;
  constexpr std::string_view radix = "DeviceRadixSort";
  constexpr std::string_view merge = "DeviceMergeSort";
  constexpr std::string_view segmented = "DeviceSegmentedSort";
  return std::to_array<Signature>({
      {"DeviceRadixSortInitKernel", radix, clear, radix_sort, "_ _ _ cleared_bins"},
      {"DeviceRadixSortHistogramKernel", radix, main, radix_sort,
       "_ keys_in count begin_bit end_bit decomposer", 1},
      {"DeviceRadixSortExclusiveSumKernel", radix, later, radix_sort},
      {"DeviceRadixSortOnesweepKernel", radix, later, radix_sort,
       "scratch_before scratch_after _ _ keys_out keys_in values_out values_in _ _ _ decomposer",
       1},
      {"DeviceRadixSortSingleTileKernel", radix, only, radix_sort,
       "keys_in keys_out values_in values_out count begin_bit end_bit decomposer", 1},
      {"DeviceRadixSortUpsweepKernel", radix, pass, radix_sort,
       "keys_in _ count begin_bit pass_bits _ decomposer", 2},
      {"RadixSortScanBinsKernel", radix, later, radix_sort},
      {"DeviceRadixSortDownsweepKernel", radix, later, radix_sort,
       "keys_in keys_out values_in values_out _ _ _ _ _ decomposer", 2},

      {"DeviceMergeSortBlockSortKernel", merge, first, merge_sort,
       "_ keys_in values_in keys_out values_out count _ _ comparator _"},
      {"DeviceMergeSortPartitionKernel", merge, later, merge_sort,
       "_ _ _ _ _ _ _ merged_tiles tile_items"},
      {"DeviceMergeSortMergeKernel", merge, later, merge_sort},

      {"DeviceSegmentedRadixSortKernel", "DeviceSegmentedRadixSort", pass, segmented_radix_sort,
       "keys_in keys_out values_in values_out begins ends _ begin_bit pass_bits decomposer, "
       "keys_in keys_out values_in values_out begins ends begin_bit pass_bits decomposer",
       2, true},
      {"DeviceSegmentedSortFallbackKernel", segmented, first, segmented_sort,
       "keys_in _ _ values_in _ _ begins ends", 0, true},
      {"DeviceSegmentedSortKernelLarge", segmented, later, segmented_sort,
       "_ keys_in _ _ values_in _ _ begins ends", 0},
      {"DeviceSegmentedSortKernelSmall", segmented, later, segmented_sort,
       "_ _ _ _ _ keys_in _ values_in _ begins ends", 0},
      {"DeviceSegmentedReduceKernel", "DeviceSegmentedReduce", first, segmented_reduce,
       "keys_in keys_out begins ends _ op initial, keys_in keys_out begins ends op initial, "
       "keys_in keys_out begins ends segments op initial _",
       -1, true},
      {"DeviceFixedSizeSegmentedReduceKernel", "DeviceSegmentedReduce"},

      {"DeviceReduceKernel", "DeviceReduce", first, reduce,
       "keys_in keys_out count _ op | decomposer, keys_in keys_out count _ op _ decomposer"},
      {"DeviceReduceSingleTileKernel", "DeviceReduce", last_tile, reduce,
       "keys_in keys_out count op _ | decomposer"},
      {"DeviceReduceDeferredSingleTileKernel", "DeviceReduce", last_tile},
      {"DeterministicDeviceReduceKernel", "DeviceReduce"},
      {"DeterministicDeviceReduceDeferredSingleTileKernel", "DeviceReduce", last_tile},
      {"DeterministicDeviceReduceSingleTileKernel", "DeviceReduce", last_tile},
      {"NondeterministicDeviceReduceAtomicKernel", "DeviceReduce"},

      {"DeviceScanInitKernel", "DeviceScan", set_up},
      {"DeviceScanKernel", "DeviceScan", main, scan, "keys_in keys_out _ _ op _ count | _"},
      {"DeviceScanByKeyInitKernel", "DeviceScan", set_up},
      {"DeviceScanByKeyKernel", "DeviceScan", main, other, "keys_in _ values_in _ _ _ _ _ _ count"},
      {"DeviceCompactInitKernel", "DeviceSelect", set_up},
      {"DeviceSelectSweepKernel", "DeviceSelect", main, other, "keys_in _ _ _ _ _ _ count _ | _ _"},
      {"DeviceUniqueByKeySweepKernel", "DeviceSelect", main, other,
       "keys_in values_in _ _ _ _ _ count _ | _"},
      {"DeviceReduceByKeyKernel", "DeviceReduce", main, other,
       "keys_in _ values_in _ _ _ _ _ _ count | _ _"},
      {"DeviceRleSweepKernel", "DeviceRunLengthEncode", main, other,
       "keys_in _ _ _ _ _ count _ | _"},
      {"DeviceRleEncodeStreamingKernel", "DeviceRunLengthEncode", main},
      {"DeviceRleEncodeLookaheadInitKernel", "DeviceRunLengthEncode", set_up},
      {"DeviceRleEncodeLookaheadKernel", "DeviceRunLengthEncode", main},
      {"DeviceThreeWayPartitionInitKernel", "DevicePartition", set_up},
      {"DeviceThreeWayPartitionKernel", "DevicePartition", main, other,
       "keys_in _ _ _ _ _ _ _ count _ | _"},

      {"DeviceHistogramInitKernel", "DeviceHistogram", set_up},
      {"DeviceHistogramSweepKernel", "DeviceHistogram", main},
      {"DeviceHistogramSweepDeviceInitKernel", "DeviceHistogram", main},
      {"DeviceAdjacentDifferenceInitKernel", "DeviceAdjacentDifference", set_up},
      {"DeviceAdjacentDifferenceDifferenceKernel", "DeviceAdjacentDifference", main, other,
       "keys_in _ _ _ count"},
      {"device_partition_merge_path_kernel", "DeviceMerge"},
      {"device_merge_kernel", "DeviceMerge", later},
      {"InitTileStateKernel", "DeviceMemcpy"},
      {"BatchMemcpyKernel", "DeviceMemcpy", later},
      {"MultiBlockBatchMemcpyKernel", "DeviceMemcpy", later},
      {"static_kernel", "DeviceFor", first, other, "count _"},
      {"dynamic_kernel", "DeviceFor", first, other, "count _"},
      {"transform_kernel", "DeviceTransform"},

      {"DeviceTopKHistogramKernel", "DeviceTopK"},
      {"DeviceTopKKernel", "DeviceTopK", later},
      {"DeviceTopKLastFilterKernel", "DeviceTopK", last},
      {"device_segmented_topk_kernel", "DeviceBatchedTopK"},
      {"device_batched_topk_kernel", "DeviceBatchedTopK"},
      {"device_segmented_scan_kernel", "DeviceSegmentedScan"},
      {"init_found_pos_pointer", "DeviceFind", set_up},
      {"find_kernel", "DeviceFind", main},
      {"copy_final_result_to_output_iterator", "DeviceFind", last},
      {"device_partition_find_bound_sorted_values_kernel", "DeviceFind"},
      {"device_find_bound_sorted_values_kernel", "DeviceFind", last},
  });
}();

/// A segmented sort starts by sorting its segments into classes by length.
constexpr Signature segment_classes{"DeviceThreeWayPartitionKernel", "DeviceSegmentedSort",
                                    Step::main, Algorithm::segmented_sort,
                                    "_ _ _ _ _ _ _ _ segments _ | _"};

constexpr auto preparing_kernels = std::to_array<std::string_view>(
    {"DeviceRadixSortHistogramKernel", "DeviceRadixSortExclusiveSumKernel",
     "DeviceRadixSortUpsweepKernel", "RadixSortScanBinsKernel", "DeviceMergeSortPartitionKernel",
     "device_partition_merge_path_kernel", "InitTileStateKernel", "DeviceTopKHistogramKernel",
     "device_partition_find_bound_sorted_values_kernel"});

/// The parameter whose first word points into the call's scratch.
constexpr auto scratch_parameters = std::to_array<std::pair<std::string_view, std::size_t>>({
    {"DeviceRadixSortHistogramKernel", 0},
    {"DeviceRadixSortUpsweepKernel", 1},
    {"DeviceMergeSortBlockSortKernel", 6},
    {"DeviceReduceSingleTileKernel", 0},
    {"DeviceReduceDeferredSingleTileKernel", 0},
    {"DeterministicDeviceReduceDeferredSingleTileKernel", 0},
    {"DeterministicDeviceReduceSingleTileKernel", 0},
    {"DeviceScanInitKernel", 0},
    {"DeviceScanByKeyInitKernel", 0},
    {"DeviceCompactInitKernel", 0},
    {"DeviceThreeWayPartitionInitKernel", 0},
    {"DeviceHistogramInitKernel", 2},
    {"DeviceAdjacentDifferenceInitKernel", 1},
    {"device_partition_merge_path_kernel", 5},
    {"InitTileStateKernel", 0},
    {"DeviceTopKHistogramKernel", 4},
    {"device_partition_find_bound_sorted_values_kernel", 5},
    {"InitAgent", 0},
});

}  // namespace

bool only_prepares(const Signature& signature) {
  return std::ranges::count(preparing_kernels, signature.kernel) != 0;
}

void place_scratch(LibraryKernel& kernel, std::span<const std::size_t> parameter_bytes) {
  const std::string_view name = std::string_view(kernel.name).substr(kernel.name.rfind(':') + 1);
  for (const auto& [known, index] : scratch_parameters) {
    if (name == known && index < parameter_bytes.size() &&
        parameter_bytes[index] >= sizeof(void*)) {
      kernel.places[Argument::scratch] = {index, sizeof(void*)};
    }
  }
}

const Signature* signature_of(std::string_view symbol) {
  const std::string_view kernel = name_parts(symbol).back();
  if (kernel == segment_classes.kernel && symbol.find("SegmentsSelector") != std::string::npos) {
    return &segment_classes;
  }
  const auto* const found = std::ranges::find(signatures, kernel, &Signature::kernel);
  return found == signatures.end() ? nullptr : found;
}

}  // namespace cubscope
