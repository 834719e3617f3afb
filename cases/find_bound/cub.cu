#include <cuda/std/functional>

#include "cases/cub_versions.cuh"
#include "cases/find_bound/problem.hpp"

namespace cubscope::find_bound_cub {
namespace {

void run(FindBoundProblem& problem, Trial& trial) {
  using Item = FindBoundProblem::Item;
  const auto* sorted = problem.sorted.as<const Item>();
  const auto* values = problem.values.as<const Item>();
  auto* bounds = problem.bounds.as<Item>();
  const auto n = static_cast<int>(problem.values.size);
  const cuda::std::less<Item> less;
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return problem.is_upper ? cub::DeviceFind::UpperBound(scratch, bytes, sorted, n, values, n,
                                                          bounds, less, trial.stream())
                            : cub::DeviceFind::LowerBound(scratch, bytes, sorted, n, values, n,
                                                          bounds, less, trial.stream());
  });
}

const RegisterVariant<FindBoundProblem> variant({.name = "cub",
                                                 .api = "cub::DeviceFind::LowerBound, UpperBound",
                                                 .declines = needs_cub<cub_since::device_find>},
                                                run);

}  // namespace
}  // namespace cubscope::find_bound_cub
