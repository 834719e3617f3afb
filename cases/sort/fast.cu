#include "cases/sort/problem.hpp"
#include "kernels/device_sort.cuh"

namespace cubscope::sort_fast {
namespace {

template <class Sort>
void measure(Sort sort, Trial& trial) {
  using Key = Sort::Key;
  using Value = Sort::Value;
  const auto n = static_cast<std::int64_t>(sort.n);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if constexpr (Sort::pairs) {
      const auto call = Sort::descending ? DeviceSort::SortPairsDescending<Key, Value>
                                         : DeviceSort::SortPairs<Key, Value>;
      return call(scratch, bytes, sort.keys_in, sort.keys_out, sort.values_in, sort.values_out, n,
                  trial.stream());
    } else {
      const auto call =
          Sort::descending ? DeviceSort::SortKeysDescending<Key> : DeviceSort::SortKeys<Key>;
      return call(scratch, bytes, sort.keys_in, sort.keys_out, n, trial.stream());
    }
  });
}

void run(SortProblem& problem, Trial& trial) {
  problem.visit<SortProblem::MoreKeys>([&](auto sort) { measure(sort, trial); });
}

const RegisterVariant<SortProblem> variant(
    {.name = "fast", .api = "cubscope::DeviceSort", .declines = declines_bit_range}, run);

}  // namespace
}  // namespace cubscope::sort_fast
