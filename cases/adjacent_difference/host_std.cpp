#include <functional>
#include <numeric>

#include "cases/adjacent_difference/problem.hpp"

namespace cubscope::adjacent_difference_host_std {
namespace {

template <class T>
void measure(const DifferenceProblem& problem, Trial& trial) {
  const auto input = items_of<T>(problem.input);
  trial.measure([&] {
    std::adjacent_difference(input.begin(), input.end(), problem.output.as<T>(), std::minus<T>{});
  });
}

void run(DifferenceProblem& problem, Trial& trial) {
  ElementTypes::visit(problem.output.type,
                      [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<DifferenceProblem> variant(small_host_variant("std::adjacent_difference"),
                                                 run);

}  // namespace
}  // namespace cubscope::adjacent_difference_host_std
