#include <cub/device/device_adjacent_difference.cuh>
#include <cuda/std/functional>

#include "cases/adjacent_difference/problem.hpp"

namespace cubscope::adjacent_difference_cub {
namespace {

template <class T>
void measure(const DifferenceProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceAdjacentDifference::SubtractLeftCopy(
        scratch, bytes, problem.input.as<const T>(), problem.output.as<T>(),
        static_cast<std::int64_t>(problem.output.size), cuda::std::minus<T>{}, trial.stream());
  });
}

void run(DifferenceProblem& problem, Trial& trial) {
  ElementTypes::visit(problem.output.type,
                      [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<DifferenceProblem> variant(
    {.name = "cub", .api = "cub::DeviceAdjacentDifference::SubtractLeftCopy"}, run);

}  // namespace
}  // namespace cubscope::adjacent_difference_cub
