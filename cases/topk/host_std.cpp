#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "cases/topk/problem.hpp"
#include "kernels/candidate_heap.hpp"

namespace cubscope::topk_host_std {
namespace {

using Index = TopKProblem::Index;

template <class Key>
void measure(const TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  const std::span best(trial.workspace().scratch<Candidate>("best", shape.k), shape.k);
  trial.measure([&] {
    for (std::size_t row = 0; row < shape.rows; ++row) {
      const Key* keys = problem.input.as<Key>() + (row * shape.n);
      const auto candidates =
          std::views::iota(Index{0}, static_cast<Index>(shape.n)) |
          std::views::transform([keys](Index i) { return make_candidate(keys[i], i); });
      std::ranges::partial_sort_copy(candidates, best, std::greater{});
      for (std::size_t slot = 0; slot < shape.k; ++slot) {
        problem.values.as<Key>()[(row * shape.k) + slot] = keys[index_of(best[slot])];
        problem.indices.as<Index>()[(row * shape.k) + slot] = index_of(best[slot]);
      }
    }
  });
}

void run(TopKProblem& problem, Trial& trial) {
  TopKProblem::Keys::visit(problem.input.type,
                           [&](auto key) { measure<decltype(key)>(problem, trial); });
}

Objection declines(const Params& params) { return limit_host_items(topk_items(params)); }

const RegisterVariant<TopKProblem> variant({.name = "host_std",
                                            .api = "std::ranges::partial_sort_copy",
                                            .space = Space::host,
                                            .declines = declines},
                                           run);

}  // namespace
}  // namespace cubscope::topk_host_std
