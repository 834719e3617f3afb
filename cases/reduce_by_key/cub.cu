#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "cases/reduce_by_key/problem.hpp"

namespace cubscope::reduce_by_key_cub {
namespace {

template <class T>
void measure(const ReduceByKeyProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, problem.keys_in.as<const std::uint32_t>(),
                                          problem.keys_out.as<std::uint32_t>(),
                                          problem.values.as<const T>(), problem.sums.as<T>(),
                                          problem.count.as<int>(), cuda::std::plus<>{},
                                          static_cast<int>(problem.values.size), trial.stream());
  });
}

void run(ReduceByKeyProblem& problem, Trial& trial) {
  SegmentSumTypes::visit(problem.values.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ReduceByKeyProblem> variant({.name = "cub",
                                                   .api = "cub::DeviceReduce::ReduceByKey"},
                                                  run);

}  // namespace
}  // namespace cubscope::reduce_by_key_cub
