#include <cub/device/device_reduce.cuh>

#include "cases/reduce/problem.hpp"

namespace cubscope::reduce_cub {
namespace {

template <class T>
void measure(const ReduceProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, problem.input.as<const T>(), problem.sum.as<T>(),
                                  static_cast<int>(problem.input.size), trial.stream());
  });
}

void run(ReduceProblem& problem, Trial& trial) {
  SumTypes::visit(problem.input.type, [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ReduceProblem> variant({.name = "cub", .api = "cub::DeviceReduce::Sum"}, run);

}  // namespace
}  // namespace cubscope::reduce_cub
