#include <thrust/copy.h>
#include <thrust/system/cuda/execution_policy.h>

#include <optional>

#include "cases/select_indexed/indexed_iterators.cuh"

// Two variants that differ only in where Thrust gets its scratch.

namespace cubscope::select_indexed_thrust {
namespace {

/// Keeps its one block from call to call. `copy_if` never holds two at once.
class CachedAllocator {
 public:
  using value_type = char;

  explicit CachedAllocator(Executor executor) : executor_(executor) {}

  char* allocate(std::size_t bytes) {
    if (!block_ || bytes > capacity_) {
      block_.emplace(executor_, bytes);
      capacity_ = bytes;
    }
    return block_->as<char>();
  }

  void deallocate(char* /*block*/, std::size_t /*bytes*/) {}

 private:
  Executor executor_;
  std::optional<Memory> block_;
  std::size_t capacity_ = 0;
};

template <class Policy>
void measure(const Policy& policy, SelectProblem& problem, Trial& trial) {
  const auto input = indexed_input(problem);
  const auto output = indexed_output(problem);
  const auto n = static_cast<std::ptrdiff_t>(problem.input.size);
  const auto launch = [&] {
    const auto end =
        thrust::copy_if(policy, input, input + n, output, ValueAbove{problem.threshold});
    problem.host_count = end - output;
  };
  trial.measure(launch, {.blocks = true});
}

void run_default(SelectProblem& problem, Trial& trial) {
  measure(thrust::cuda::par.on(trial.stream()), problem, trial);
}

void run_cached(SelectProblem& problem, Trial& trial) {
  CachedAllocator allocator(trial.workspace().executor());
  measure(thrust::cuda::par(allocator).on(trial.stream()), problem, trial);
}

const RegisterVariant<SelectProblem> with_default({.name = "thrust", .api = "thrust::copy_if"},
                                                  run_default);
const RegisterVariant<SelectProblem> with_cache({.name = "thrust_cached",
                                                 .api = "thrust::copy_if with a caching allocator"},
                                                run_cached);

}  // namespace
}  // namespace cubscope::select_indexed_thrust
