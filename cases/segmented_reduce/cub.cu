#include <cub/device/device_segmented_reduce.cuh>

#include "cases/segmented_reduce/problem.hpp"

namespace cubscope::segmented_reduce_cub {
namespace {

template <class T>
void measure(const SegmentedReduceProblem& problem, Trial& trial) {
  const int* offsets = problem.offsets.as<int>();
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(
        scratch, bytes, problem.input.as<const T>(), problem.sums.as<T>(),
        static_cast<int>(problem.sums.size), offsets, offsets + 1, trial.stream());
  });
}

void run(SegmentedReduceProblem& problem, Trial& trial) {
  SegmentSumTypes::visit(problem.input.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<SegmentedReduceProblem> variant({.name = "cub",
                                                       .api = "cub::DeviceSegmentedReduce::Sum"},
                                                      run);

}  // namespace
}  // namespace cubscope::segmented_reduce_cub
