#include <algorithm>
#include <functional>

#include "cases/transform/problem.hpp"

namespace cubscope::transform_host_std {
namespace {

template <class T>
void measure(const TransformProblem& problem, Trial& trial) {
  trial.measure([&] {
    std::ranges::transform(items_of<T>(problem.left), items_of<T>(problem.right),
                           problem.output.as<T>(), std::plus<T>{});
  });
}

void run(TransformProblem& problem, Trial& trial) {
  ElementTypes::visit(problem.output.type,
                      [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<TransformProblem> variant(small_host_variant("std::ranges::transform"), run);

}  // namespace
}  // namespace cubscope::transform_host_std
