#include <algorithm>

#include "cases/histogram/problem.hpp"

namespace cubscope::histogram_host_std {
namespace {

template <class T>
void measure(const HistogramProblem& problem, Trial& trial) {
  const auto levels = items_of<T>(problem.levels);
  const auto counts = items_of<int>(problem.counts);
  trial.measure([&] {
    std::ranges::fill(counts, 0);
    for (const T sample : items_of<T>(problem.samples)) {
      if (sample >= levels.front() && sample < levels.back()) {
        ++counts.begin()[std::ranges::upper_bound(levels, sample) - levels.begin() - 1];
      }
    }
  });
}

void run(HistogramProblem& problem, Trial& trial) {
  HistogramProblem::Samples::visit(problem.samples.type,
                                   [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<HistogramProblem> variant(small_host_variant("std::ranges::upper_bound"),
                                                run);

}  // namespace
}  // namespace cubscope::histogram_host_std
