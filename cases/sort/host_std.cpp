#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <span>

#include "cases/sort/problem.hpp"

namespace cubscope::sort_host_std {
namespace {

/// The order of a radix sort, which unlike < is defined for NaN.
template <class Sort>
bool precedes(typename Sort::Key first, typename Sort::Key second) {
  return Sort::descending ? ordered_bits(first) > ordered_bits(second)
                          : ordered_bits(first) < ordered_bits(second);
}

template <class Sort>
void measure_pairs(Sort sort, std::size_t n, Trial& trial) {
  struct Pair {
    Sort::Key key;
    Sort::Value value;
  };
  const std::span pairs(trial.workspace().scratch<Pair>("pairs", n), n);
  trial.measure([&] {
    for (std::size_t i = 0; i < n; ++i) {
      pairs[i] = {sort.keys_in[i], sort.values_in[i]};
    }
    std::ranges::stable_sort(pairs, [](Pair a, Pair b) { return precedes<Sort>(a.key, b.key); });
    for (std::size_t i = 0; i < n; ++i) {
      sort.keys_out[i] = pairs[i].key;
      sort.values_out[i] = pairs[i].value;
    }
  });
}

void run(SortProblem& problem, Trial& trial) {
  problem.visit<SortProblem::AllKeys>([&]<class Sort>(Sort sort) {
    if constexpr (Sort::pairs) {
      measure_pairs(sort, problem.keys_in.size, trial);
    } else {
      problem.start_from_outputs(trial);
      const std::span keys(sort.keys_out, problem.keys_in.size);
      trial.measure(
          [&] { std::ranges::sort(keys, [](auto a, auto b) { return precedes<Sort>(a, b); }); });
    }
  });
}

Objection declines(const Params& params) {
  const Objection objection = declines_bit_range(params);
  return objection ? objection : limit_host_items(params.number("n"), 1 << 24);
}

const RegisterVariant<SortProblem> variant({.name = "host_std",
                                            .api = "std::sort; std::stable_sort for pairs",
                                            .space = Space::host,
                                            .declines = declines},
                                           run);

}  // namespace
}  // namespace cubscope::sort_host_std
