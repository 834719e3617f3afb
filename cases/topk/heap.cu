#include "cases/topk/problem.hpp"
#include "kernels/heap_topk.cuh"

namespace cubscope::topk_heap {
namespace {

using Index = TopKProblem::Index;
using heap_topk::max_k;

template <class Key>
void measure(const TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  trial.measure([&] {
    if (shape.k != 0) {
      heap_topk::
          kernel<<<shape.rows, heap_topk::threads, shape.k * sizeof(Candidate), trial.stream()>>>(
              problem.input.as<const Key>(), shape.n, shape.k, problem.values.as<Key>(),
              problem.indices.as<Index>());
    }
  });
}

void run(TopKProblem& problem, Trial& trial) {
  TopKProblem::Keys::visit(problem.input.type,
                           [&](auto key) { measure<decltype(key)>(problem, trial); });
}

Objection declines(const Params& params) {
  if (params.count("k") > max_k) {
    return concat("k is at most ", max_k, ", for the heap to fit in shared memory");
  }
  return limit_items(params.number("n"), 1 << 24, "in a row, as one thread may insert them all");
}

const RegisterVariant<TopKProblem> variant(
    {.name = "heap", .api = "a heap in shared memory, a block a row", .declines = declines}, run);

}  // namespace
}  // namespace cubscope::topk_heap
