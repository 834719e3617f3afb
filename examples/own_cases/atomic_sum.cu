#include "cases/reduce/problem.hpp"

namespace {

using namespace cubscope;

__global__ void add_up(const unsigned* input, std::size_t n, unsigned* sum) {
  unsigned mine = 0;
  for (std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < n;
       i += std::size_t{gridDim.x} * blockDim.x) {
    mine += input[i];
  }
  atomicAdd(sum, mine);
}

void run(ReduceProblem& problem, Trial& trial) {
  TypeList<unsigned>::visit(problem.input.type, [&](unsigned) {
    auto* sum = problem.sum.as<unsigned>();
    trial.measure([&] {
      check_cuda(cudaMemsetAsync(sum, 0, sizeof(*sum), trial.stream()), "clearing the sum");
      add_up<<<1024, 256, 0, trial.stream()>>>(problem.input.as<unsigned>(), problem.input.size,
                                               sum);
    });
  });
}

const RegisterVariant<ReduceProblem> variant({.name = "atomic", .api = "add_up"}, run);

}  // namespace
