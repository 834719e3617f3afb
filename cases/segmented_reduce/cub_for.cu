#include "cases/cub_versions.cuh"
#include "cases/segmented_reduce/problem.hpp"

namespace cubscope::segmented_reduce_cub_for {
namespace {

template <class T>
struct SumSegment {
  const T* input;
  const int* offsets;
  T* sums;

  __device__ void operator()(int segment) const {
    T sum{};
    for (int i = offsets[segment]; i < offsets[segment + 1]; ++i) {
      sum += input[i];
    }
    sums[segment] = sum;
  }
};

template <class T>
void measure(const SegmentedReduceProblem& problem, Trial& trial) {
  const SumSegment<T> sum{problem.input.as<T>(), problem.offsets.as<int>(), problem.sums.as<T>()};
  trial.measure([&] {
    check_cuda(cub::DeviceFor::Bulk(static_cast<int>(problem.sums.size), sum, trial.stream()),
               "launching");
  });
}

void run(SegmentedReduceProblem& problem, Trial& trial) {
  problem.take_a_thread_a_segment(trial);
  SegmentSumTypes::visit(problem.input.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<SegmentedReduceProblem> variant(
    {.name = "cub_for",
     .api = "cub::DeviceFor, a thread a segment",
     .declines = needs_cub<cub_since::device_for>},
    run);

}  // namespace
}  // namespace cubscope::segmented_reduce_cub_for
