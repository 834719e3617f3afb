#include "cases/topk/problem.hpp"
#include "python/native/calls.h"

namespace cubscope::topk_fast {
namespace {

template <bool best_first>
void run(TopKProblem& problem, Trial& trial) {
  TopKProblem::AllKeys::require(problem.input.type);
  const auto n = static_cast<std::int64_t>(problem.shape.n);
  problem.sorted = best_first;
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cubscope_topk(scratch, &bytes, static_cast<int>(problem.input.type),
                         cubscope_descending | (best_first ? cubscope_best_first : 0U),
                         problem.input.data, problem.values.data, problem.indices.data,
                         static_cast<std::int64_t>(problem.shape.rows), n,
                         static_cast<std::int64_t>(problem.shape.k), n, trial.stream());
  });
}

const RegisterVariant<TopKProblem> unsorted({.name = "fast", .api = "cubscope::DeviceTopK"},
                                            run<false>);
const RegisterVariant<TopKProblem> sorted({.name = "fast_sorted",
                                           .api = "cubscope::DeviceTopK, with the best first"},
                                          run<true>);

}  // namespace
}  // namespace cubscope::topk_fast
