#include <thrust/functional.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

#include "cases/sort/problem.hpp"

namespace cubscope::sort_thrust {
namespace {

// Thrust sorts by radix only for the comparators that it takes for its own.
#if THRUST_VERSION < 300000
namespace functors = thrust;
#else
namespace functors = cuda::std;
#endif

template <class Sort>
using RadixOrderFor = std::conditional_t<Sort::descending, functors::greater<typename Sort::Key>,
                                         functors::less<typename Sort::Key>>;

template <class Sort>
void measure(Sort sort, Trial& trial) {
  const RadixOrderFor<Sort> order;
  const auto launch = [&] {
    const auto policy = thrust::cuda::par.on(trial.stream());
    if constexpr (Sort::pairs) {
      thrust::stable_sort_by_key(policy, sort.keys_out, sort.keys_out + sort.n, sort.values_out,
                                 order);
    } else {
      thrust::stable_sort(policy, sort.keys_out, sort.keys_out + sort.n, order);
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
