#include <cub/device/device_segmented_sort.cuh>

#include "cases/segmented_sort/problem.hpp"

namespace cubscope::segmented_sort_cub {
namespace {

// The two variants share their kernels, and so a file.
template <bool stable>
void run(SegmentedSortProblem& problem, Trial& trial) {
  problem.stable = stable;
  const int* offsets = problem.offsets.as<int>();
  const auto n = static_cast<int>(problem.keys_in.size);
  const auto count = static_cast<int>(problem.segments.count);
  problem.visit([&](auto... arrays) {
    const auto call = [&](void* scratch, std::size_t& bytes) {
      using Sort = cub::DeviceSegmentedSort;
      cudaStream_t stream = trial.stream();
      if constexpr (sizeof...(arrays) == 2) {
        return stable ? Sort::StableSortKeys(scratch, bytes, arrays..., n, count, offsets,
                                             offsets + 1, stream)
                      : Sort::SortKeys(scratch, bytes, arrays..., n, count, offsets, offsets + 1,
                                       stream);
      } else {
        return stable ? Sort::StableSortPairs(scratch, bytes, arrays..., n, count, offsets,
                                              offsets + 1, stream)
                      : Sort::SortPairs(scratch, bytes, arrays..., n, count, offsets, offsets + 1,
                                        stream);
      }
    };
    trial.measure_two_phase(call, problem.traits_of_cubs_sort());
  });
}

const RegisterVariant<SegmentedSortProblem> general({.name = "cub",
                                                     .api = "cub::DeviceSegmentedSort::Sort*"},
                                                    run<false>);
const RegisterVariant<SegmentedSortProblem> keeping_ties(
    {.name = "cub_stable", .api = "cub::DeviceSegmentedSort::StableSort*"}, run<true>);

}  // namespace
}  // namespace cubscope::segmented_sort_cub
