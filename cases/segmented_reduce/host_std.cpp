#include <numeric>

#include "cases/segmented_reduce/problem.hpp"

namespace cubscope::segmented_reduce_host_std {
namespace {

template <class T>
void measure(const SegmentedReduceProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  const int* offsets = problem.offsets.as<int>();
  trial.measure([&] {
    for (std::size_t s = 0; s < problem.sums.size; ++s) {
      problem.sums.as<T>()[s] = static_cast<T>(
          std::accumulate(input + offsets[s], input + offsets[s + 1], HostAccumulator<T>{}));
    }
  });
}

void run(SegmentedReduceProblem& problem, Trial& trial) {
  allow_for_one_thread(problem.summation, problem.input.type);
  SegmentSumTypes::visit(problem.input.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<SegmentedReduceProblem> variant(small_host_variant("std::accumulate"), run);

}  // namespace
}  // namespace cubscope::segmented_reduce_host_std
