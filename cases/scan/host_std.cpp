#include <numeric>

#include "cases/scan/problem.hpp"

namespace cubscope::scan_host_std {
namespace {

template <class T>
void measure(const ScanProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  trial.measure([&] {
    std::exclusive_scan(input, input + problem.input.size, problem.output.as<T>(),
                        HostAccumulator<T>{});
  });
}

void run(ScanProblem& problem, Trial& trial) {
  allow_for_one_thread(problem.summation, problem.input.type);
  SumTypes::visit(problem.input.type, [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ScanProblem> variant({.name = "host_std",
                                            .api = "std::exclusive_scan",
                                            .space = Space::host,
                                            .declines = declines_on_host},
                                           run);

}  // namespace
}  // namespace cubscope::scan_host_std
