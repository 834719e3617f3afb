#include <functional>
#include <numeric>

#include "cases/segmented_scan/problem.hpp"

namespace cubscope::segmented_scan_host_std {
namespace {

void run(SegmentedScanProblem& problem, Trial& trial) {
  allow_for_one_thread(problem.summation, problem.input.type);
  const int* offsets = problem.offsets.as<int>();
  SegmentSumTypes::visit(problem.input.type, [&]<class T>(T) {
    const T* input = problem.input.as<T>();
    trial.measure([&] {
      for (std::size_t s = 0; s < problem.segments.count; ++s) {
        std::inclusive_scan(input + offsets[s], input + offsets[s + 1],
                            problem.sums.as<T>() + offsets[s], std::plus{}, HostAccumulator<T>{});
      }
    });
  });
}

const RegisterVariant<SegmentedScanProblem> variant(small_host_variant("std::inclusive_scan"), run);

}  // namespace
}  // namespace cubscope::segmented_scan_host_std
