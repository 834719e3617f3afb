#include <cuda/std/functional>

#include "cases/cub_versions.cuh"
#include "cases/merge/problem.hpp"

namespace cubscope::merge_cub {
namespace {

template <class T>
void measure(const MergeProblem& problem, Trial& trial) {
  const T* keys = problem.keys_in.as<T>();
  const auto* values = problem.values_in.as<const std::uint32_t>();
  T* keys_out = problem.keys_out.as<T>();
  const auto first = static_cast<int>(problem.split);
  const auto second = static_cast<int>(problem.keys_in.size) - first;
  const cuda::std::less<> less;
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if (!problem.values_in.present()) {
      return cub::DeviceMerge::MergeKeys(scratch, bytes, keys, first, keys + first, second,
                                         keys_out, less, trial.stream());
    }
    return cub::DeviceMerge::MergePairs(
        scratch, bytes, keys, values, first, keys + first, values + first, second, keys_out,
        problem.values_out.as<std::uint32_t>(), less, trial.stream());
  });
}

void run(MergeProblem& problem, Trial& trial) {
  MergeProblem::Keys::visit(problem.keys_in.type,
                            [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<MergeProblem> variant({.name = "cub",
                                             .api = "cub::DeviceMerge",
                                             .declines = needs_cub<cub_since::device_merge>},
                                            run);

}  // namespace
}  // namespace cubscope::merge_cub
