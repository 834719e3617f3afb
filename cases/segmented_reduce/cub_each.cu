#include <cub/device/device_reduce.cuh>

#include "cases/segmented_reduce/problem.hpp"

namespace cubscope::segmented_reduce_cub_each {
namespace {

template <class T>
void measure(const SegmentedReduceProblem& problem, Trial& trial) {
  const std::vector<int> offsets = problem.read_offsets(trial);
  const T* input = problem.input.as<T>();
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if (scratch == nullptr) {
      // No segment needs more than the whole array would.
      return cub::DeviceReduce::Sum(scratch, bytes, input, problem.sums.as<T>(), offsets.back());
    }
    cudaError_t status = cudaSuccess;
    for (std::size_t s = 0; status == cudaSuccess && s < problem.sums.size; ++s) {
      status = cub::DeviceReduce::Sum(scratch, bytes, input + offsets[s], problem.sums.as<T>() + s,
                                      offsets[s + 1] - offsets[s], trial.stream());
    }
    return status;
  });
}

void run(SegmentedReduceProblem& problem, Trial& trial) {
  problem.take_a_call_a_segment();
  SegmentSumTypes::visit(problem.input.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<SegmentedReduceProblem> variant(
    {.name = "cub_each",
     .api = "cub::DeviceReduce::Sum for each segment, with the offsets on the host"},
    run);

}  // namespace
}  // namespace cubscope::segmented_reduce_cub_each
