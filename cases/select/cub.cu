#include <cub/device/device_select.cuh>

#include "cases/select/problem.hpp"

namespace cubscope::select_cub {
namespace {

template <class T>
void measure(const FilterProblem& problem, Trial& trial) {
  const T* input = problem.input.as<T>();
  T* output = problem.output.as<T>();
  auto* count = problem.count.as<std::int64_t>();
  const auto n = static_cast<std::int64_t>(problem.input.size);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return problem.by_flags ? cub::DeviceSelect::Flagged(scratch, bytes, input,
                                                         problem.labels.as<const std::uint8_t>(),
                                                         output, count, n, trial.stream())
                            : cub::DeviceSelect::If(scratch, bytes, input, output, count, n,
                                                    Below<T>(problem.limit), trial.stream());
  });
}

void run(FilterProblem& problem, Trial& trial) {
  SelectTypes::visit(problem.input.type,
                     [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<FilterProblem> variant({.name = "cub",
                                              .api = "cub::DeviceSelect::If, Flagged"},
                                             run);

}  // namespace
}  // namespace cubscope::select_cub
