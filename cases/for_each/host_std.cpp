#include <algorithm>

#include "cases/for_each/problem.hpp"

namespace cubscope::for_each_host_std {
namespace {

template <class T>
void measure(const ForEachProblem& problem, Trial& trial) {
  trial.measure(
      [&] { std::ranges::for_each(items_of<T>(problem.output), [](T& item) { ++item; }); });
}

void run(ForEachProblem& problem, Trial& trial) {
  ElementTypes::visit(problem.output.type,
                      [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ForEachProblem> variant(small_host_variant("std::ranges::for_each"), run);

}  // namespace
}  // namespace cubscope::for_each_host_std
