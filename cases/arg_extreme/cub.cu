#include <cub/device/device_reduce.cuh>

#include "cases/arg_extreme/problem.hpp"
#include "cases/cub_versions.cuh"

namespace cubscope::arg_extreme_cub {
namespace {

template <class T>
void measure(const ArgExtremeProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  T* value = problem.value.as<T>();
  auto* index = problem.index.as<std::int64_t>();
  const auto n = static_cast<std::int64_t>(problem.input.size);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return problem.largest
               ? cub::DeviceReduce::ArgMax(scratch, bytes, input, value, index, n, trial.stream())
               : cub::DeviceReduce::ArgMin(scratch, bytes, input, value, index, n, trial.stream());
  });
}

void run(ArgExtremeProblem& problem, Trial& trial) {
  ArgExtremeProblem::Items::visit(problem.input.type, [&]([[maybe_unused]] auto zero) {
    if constexpr (CUB_VERSION >= cub_since::index_outputs && sizeof(zero) != 0) {
      measure<decltype(zero)>(problem, trial);
    }
  });
}

const RegisterVariant<ArgExtremeProblem> variant({.name = "cub",
                                                  .api = "cub::DeviceReduce::ArgMin, ArgMax",
                                                  .declines = needs_cub<cub_since::index_outputs>},
                                                 run);

}  // namespace
}  // namespace cubscope::arg_extreme_cub
