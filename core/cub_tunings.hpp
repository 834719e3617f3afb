#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/cub_versions.hpp"

// The architectures, from sm_75 on, for which CUB 2.3 to 3.5 has a tuning policy. Elsewhere it
// takes that of an older one. Even where it has one, that may cover only some types and operators.

namespace cubscope {

struct CubTuning {
  struct Policy {
    int architecture = 0;  ///< 90 for sm_90.
    int since = 0;         ///< As `CUB_VERSION` counts.
  };

  std::string_view api;     ///< How the name of a call starts.
  std::string_view header;  ///< In cub/device/dispatch/tuning, after "tuning_".
  std::array<Policy, 6> policies;

  [[nodiscard]] bool covers(int architecture, int version) const {
    return std::ranges::any_of(policies, [&](Policy policy) {
      return policy.architecture == architecture && policy.since <= version;
    });
  }
};

constexpr std::array<CubTuning::Policy, 6> from_ampere{{{80}, {86}, {90}, {100, 200'800}}};
constexpr std::array<CubTuning::Policy, 6> of_radix_sorts{{{80}, {90}, {100, 200'800}}};

/// The first that fits a call counts.
constexpr std::array<CubTuning, 22> cub_tunings{{
    {"cub::DeviceAdjacentDifference", "adjacent_difference", {}},
    {"cub::DeviceBatchedTopK", "batched_topk", {}},
    {"cub::DeviceCopy", "batch_memcpy", {}},
    {"cub::DeviceFind", "find", {}},
    {"cub::DeviceFor", "for", {}},
    {"cub::DeviceHistogram", "histogram", {{{90}, {100, 200'800}}}},
    {"cub::DeviceMemcpy", "batch_memcpy", {}},
    {"cub::DeviceMergeSort", "merge_sort", {}},
    {"cub::DeviceMerge", "merge", {{{80, 300'200}, {90, 300'200}, {100, 300'200}}}},
    {"cub::DevicePartition", "select_if", from_ampere},
    {"cub::DeviceRadixSort", "radix_sort", of_radix_sorts},
    {"cub::DeviceReduce::ReduceByKey", "reduce_by_key", from_ampere},
    {"cub::DeviceReduce", "reduce", {{{100, 200'800}}}},
    {"cub::DeviceRunLengthEncode", "run_length_encode", from_ampere},
    {"cub::DeviceScan::InclusiveSumByKey", "scan_by_key", from_ampere},
    {"cub::DeviceScan",
     "scan",
     {{{75, 300'200}, {80}, {86}, {90}, {100, 200'800}, {120, 300'400}}}},
    {"cub::DeviceSegmentedRadixSort", "radix_sort", of_radix_sorts},
    {"cub::DeviceSegmentedReduce", "reduce", {{{100, 200'800}}}},
    {"cub::DeviceSegmentedScan", "segmented_scan", {}},
    {"cub::DeviceSegmentedSort", "segmented_sort", {{{80}, {86}}}},
    {"cub::DeviceSelect", "select_if", from_ampere},
    {"cub::DeviceTransform",
     "transform",
     {{{80, 300'100}, {90, 200'800}, {100, 200'800}, {120, 300'300}}}},
}};

/// False also for a call that is not in the list, and for a CUB that is newer than it.
inline bool cub_lacks_tuning(std::string_view api, int architecture, int version) {
  const auto* found = std::ranges::find_if(
      cub_tunings, [&](const CubTuning& tuning) { return api.starts_with(tuning.api); });
  return !is_newer_than_known(version) && found != cub_tunings.end() &&
         !found->covers(architecture, version);
}

/// The first to take a policy in a call's environment.
constexpr int first_tunable_cub = 300'500;

/// Whether `cubscope tune` takes a variant with this `api`.
inline bool is_tunable(std::string_view api) {
  constexpr auto apis = std::to_array<std::string_view>(
      {"cub::DeviceHistogram", "cub::DeviceMergeSort", "cub::DeviceRadixSort",
       "cub::DeviceReduce::Sum", "cub::DeviceScan::ExclusiveSum", "cub::DeviceSegmentedReduce::Sum",
       "cub::DeviceSegmentedSort::Sort*", "cub::DeviceSegmentedSort::StableSort*",
       "cub::DeviceSelect::If, Flagged"});
  return std::ranges::count(apis, api) != 0;
}

}  // namespace cubscope
