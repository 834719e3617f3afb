#include <numeric>

#include "cases/reduce/problem.hpp"

namespace cubscope::reduce_host_std {
namespace {

template <class T>
void measure(const ReduceProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  trial.measure([&] {
    // NOLINTBEGIN(bugprone-fold-init-type): signed sums are meant to wrap.
    *problem.sum.as<T>() =
        static_cast<T>(std::accumulate(input, input + problem.input.size, HostAccumulator<T>{}));
    // NOLINTEND(bugprone-fold-init-type)
  });
}

void run(ReduceProblem& problem, Trial& trial) {
  allow_for_one_thread(problem.summation, problem.input.type);
  SumTypes::visit(problem.input.type, [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ReduceProblem> variant({.name = "host_std",
                                              .api = "std::accumulate",
                                              .space = Space::host,
                                              .declines = declines_on_host},
                                             run);

}  // namespace
}  // namespace cubscope::reduce_host_std
