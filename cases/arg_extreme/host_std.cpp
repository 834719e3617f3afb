#include <algorithm>

#include "cases/arg_extreme/problem.hpp"

namespace cubscope::arg_extreme_host_std {
namespace {

template <class T>
void measure(const ArgExtremeProblem& problem, Trial& trial) {
  const auto input = items_of<T>(problem.input);
  trial.measure([&] {
    const auto found =
        problem.largest ? std::ranges::max_element(input) : std::ranges::min_element(input);
    *problem.value.as<T>() = *found;
    *problem.index.as<std::int64_t>() = found - input.begin();
  });
}

void run(ArgExtremeProblem& problem, Trial& trial) {
  ArgExtremeProblem::Items::visit(problem.input.type,
                                  [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ArgExtremeProblem> variant(
    small_host_variant("std::ranges::min_element, max_element"), run);

}  // namespace
}  // namespace cubscope::arg_extreme_host_std
