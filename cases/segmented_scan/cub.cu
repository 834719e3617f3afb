#include "cases/cub_versions.cuh"
#include "cases/segmented_scan/problem.hpp"

namespace cubscope::segmented_scan_cub {
namespace {

void run(SegmentedScanProblem& problem, Trial& trial) {
  const int* offsets = problem.offsets.as<int>();
  SegmentSumTypes::visit(problem.input.type, [&]<class T>(T) {
    trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
          scratch, bytes, problem.input.as<const T>(), problem.sums.as<T>(), offsets, offsets + 1,
          static_cast<std::int64_t>(problem.segments.count), trial.stream());
    });
  });
}

const RegisterVariant<SegmentedScanProblem> variant(
    {.name = "cub",
     .api = "cub::DeviceSegmentedScan::InclusiveSegmentedSum",
     .declines = needs_cub<cub_since::segmented_scan>},
    run);

}  // namespace
}  // namespace cubscope::segmented_scan_cub
