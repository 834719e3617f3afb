#include <algorithm>

#include "cases/find/problem.hpp"

namespace cubscope::find_host_std {
namespace {

void run(FindProblem& problem, Trial& trial) {
  const auto items = items_of<FindProblem::Item>(problem.input);
  trial.measure([&] {
    *problem.index.as<int>() =
        static_cast<int>(std::ranges::find_if(items, FindProblem::Matches{}) - items.begin());
  });
}

const RegisterVariant<FindProblem> variant(small_host_variant("std::ranges::find_if"), run);

}  // namespace
}  // namespace cubscope::find_host_std
