#include <algorithm>
#include <ranges>

#include "cases/select_indexed/problem.hpp"

namespace cubscope::select_indexed_host_std {
namespace {

void run(SelectProblem& problem, Trial& trial) {
  using Index = SelectProblem::Index;
  const auto* input = problem.input.as<const float>();
  const auto all = std::views::iota(Index{0}, static_cast<Index>(problem.input.size));
  auto* indices = problem.indices.as<Index>();
  trial.measure([&] {
    const auto above = [input, threshold = problem.threshold](Index i) {
      return input[i] > threshold;
    };
    Index* end = std::ranges::copy_if(all, indices, above).out;
    std::transform(indices, end, problem.values.as<float>(), [&](Index i) { return input[i]; });
    problem.host_count = static_cast<std::size_t>(end - indices);
  });
}

Objection declines(const Params& params) { return limit_host_items(params.number("n")); }

const RegisterVariant<SelectProblem> variant(
    {.name = "host_std", .api = "std::ranges::copy_if", .space = Space::host, .declines = declines},
    run);

}  // namespace
}  // namespace cubscope::select_indexed_host_std
