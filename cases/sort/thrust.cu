#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

#include "cases/sort/comparator.cuh"
#include "cases/sort/problem.hpp"

namespace cubscope::sort_thrust {
namespace {

template <class Sort>
void measure(Sort sort, Trial& trial) {
  const auto launch = [&] {
    const auto policy = thrust::cuda::par.on(trial.stream());
    if constexpr (Sort::pairs) {
      thrust::stable_sort_by_key(policy, sort.keys_out, sort.keys_out + sort.n, sort.values_out,
                                 ComparatorFor<Sort>{});
    } else {
      thrust::stable_sort(policy, sort.keys_out, sort.keys_out + sort.n, ComparatorFor<Sort>{});
    }
  };
  trial.measure(launch, {.blocks = true});
}

void run(SortProblem& problem, Trial& trial) {
  problem.start_from_outputs(trial);
  problem.visit([&](auto sort) { measure(sort, trial); });
}

const RegisterVariant<SortProblem> variant(
    {.name = "thrust", .api = "thrust::stable_sort", .declines = declines_bit_range}, run);

}  // namespace
}  // namespace cubscope::sort_thrust
