#include <cub/device/device_partition.cuh>

#include "cases/partition/problem.hpp"

namespace cubscope::partition_cub {
namespace {

template <class T>
void measure(const PartitionProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  T* first = problem.first.as<T>();
  int* counts = problem.counts.as<int>();
  const auto n = static_cast<int>(problem.input.size);
  const Below<T> is_first(problem.first_limit);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if (problem.three_ways) {
      return cub::DevicePartition::If(scratch, bytes, input, first, problem.second.as<T>(),
                                      problem.rest.as<T>(), counts, n, is_first,
                                      Below<T>(problem.second_limit), trial.stream());
    }
    return problem.by_flags ? cub::DevicePartition::Flagged(scratch, bytes, input,
                                                            problem.labels.as<const std::uint8_t>(),
                                                            first, counts, n, trial.stream())
                            : cub::DevicePartition::If(scratch, bytes, input, first, counts, n,
                                                       is_first, trial.stream());
  });
}

void run(PartitionProblem& problem, Trial& trial) {
  PartitionProblem::Items::visit(problem.input.type,
                                 [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<PartitionProblem> variant({.name = "cub", .api = "cub::DevicePartition"},
                                                run);

}  // namespace
}  // namespace cubscope::partition_cub
