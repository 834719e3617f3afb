#include <algorithm>

#include "cases/batched_copy/problem.hpp"

namespace cubscope::batched_copy_host_std {
namespace {

template <class T>
void measure(const BatchedCopyProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  const int* offsets = problem.offsets.as<int>();
  trial.measure([&] {
    T* end = problem.output.as<T>() + problem.output.size;
    for (std::size_t s = 0; s < problem.buffers.count; ++s) {
      end = std::copy_backward(input + offsets[s], input + offsets[s + 1], end);
    }
  });
}

void run(BatchedCopyProblem& problem, Trial& trial) {
  BatchedCopyProblem::Items::visit(problem.input.type,
                                   [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<BatchedCopyProblem> variant(small_host_variant("std::copy_backward"), run);

}  // namespace
}  // namespace cubscope::batched_copy_host_std
