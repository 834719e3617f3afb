#include <algorithm>

#include "cases/find_bound/problem.hpp"

namespace cubscope::find_bound_host_std {
namespace {

void run(FindBoundProblem& problem, Trial& trial) {
  using Item = FindBoundProblem::Item;
  const auto sorted = items_of<Item>(problem.sorted);
  trial.measure([&] {
    std::ranges::transform(
        items_of<Item>(problem.values), problem.bounds.as<Item>(), [&](Item value) {
          const auto bound = problem.is_upper ? std::ranges::upper_bound(sorted, value)
                                              : std::ranges::lower_bound(sorted, value);
          return static_cast<Item>(bound - sorted.begin());
        });
  });
}

const RegisterVariant<FindBoundProblem> variant(
    small_host_variant("std::ranges::lower_bound, upper_bound"), run);

}  // namespace
}  // namespace cubscope::find_bound_host_std
