#include <cub/device/device_merge_sort.cuh>
#include <cuda/std/functional>
#include <type_traits>

#include "cases/sort/problem.hpp"
#include "cases/sort_values.hpp"

namespace cubscope::sort_cub_merge {
namespace {

/// The standard comparator for a `TypedSort`'s direction.
template <class Sort>
using ComparatorFor = std::conditional_t<Sort::descending, cuda::std::greater<typename Sort::Key>,
                                         cuda::std::less<typename Sort::Key>>;

template <class Sort>
void measure(Sort sort, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if constexpr (Sort::pairs) {
      return cub::DeviceMergeSort::StableSortPairs(scratch, bytes, sort.keys_out, sort.values_out,
                                                   sort.n, ComparatorFor<Sort>{}, trial.stream());
    } else {
      return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, sort.keys_out, sort.n,
                                                  ComparatorFor<Sort>{}, trial.stream());
    }
  });
}

void run(SortProblem& problem, Trial& trial) {
  require_no_nan(trial, problem.keys_in);
  problem.start_from_outputs(trial);
  problem.visit<SortProblem::MoreKeys>([&](auto sort) { measure(sort, trial); });
}

const RegisterVariant<SortProblem> variant(
    {.name = "cub_merge", .api = "cub::DeviceMergeSort", .declines = declines_bit_range}, run);

}  // namespace
}  // namespace cubscope::sort_cub_merge
