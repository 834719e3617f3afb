#include <cub/device/device_histogram.cuh>

#include "cases/histogram/problem.hpp"

namespace cubscope::histogram_cub {
namespace {

template <class T>
void measure(const HistogramProblem& problem, Trial& trial) {
  const T* samples = problem.samples.as<T>();
  T* levels = problem.levels.as<T>();  // NOLINT(misc-const-correctness): CUB 2.3 takes no const.
  const auto bounds = trial.workspace().executor().read(levels, problem.levels.size);
  int* counts = problem.counts.as<int>();
  const auto level_count = static_cast<int>(bounds.size());
  const auto n = static_cast<int>(problem.samples.size);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return problem.even
               ? cub::DeviceHistogram::HistogramEven(scratch, bytes, samples, counts, level_count,
                                                     bounds.front(), bounds.back(), n,
                                                     trial.stream())
               : cub::DeviceHistogram::HistogramRange(scratch, bytes, samples, counts, level_count,
                                                      levels, n, trial.stream());
  });
}

void run(HistogramProblem& problem, Trial& trial) {
  HistogramProblem::Samples::visit(problem.samples.type,
                                   [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<HistogramProblem> variant({.name = "cub", .api = "cub::DeviceHistogram"},
                                                run);

}  // namespace
}  // namespace cubscope::histogram_cub
