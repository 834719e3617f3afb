#include <cub/device/device_segmented_radix_sort.cuh>

#include "cases/segmented_sort/problem.hpp"

namespace cubscope::segmented_sort_cub_radix {
namespace {

void run(SegmentedSortProblem& problem, Trial& trial) {
  const int* offsets = problem.offsets.as<int>();
  const auto n = static_cast<int>(problem.keys_in.size);
  const auto count = static_cast<int>(problem.segments.count);
  const int width = bit_width(problem.keys_in.type);
  problem.visit([&](auto... arrays) {
    trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
      if constexpr (sizeof...(arrays) == 2) {
        return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, arrays..., n, count, offsets,
                                                       offsets + 1, 0, width, trial.stream());
      } else {
        return cub::DeviceSegmentedRadixSort::SortPairs(
            scratch, bytes, arrays..., n, count, offsets, offsets + 1, 0, width, trial.stream());
      }
    });
  });
}

const RegisterVariant<SegmentedSortProblem> variant({.name = "cub_radix",
                                                     .api = "cub::DeviceSegmentedRadixSort"},
                                                    run);

}  // namespace
}  // namespace cubscope::segmented_sort_cub_radix
