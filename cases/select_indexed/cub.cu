#include <cub/device/device_select.cuh>

#include "cases/select_indexed/indexed_iterators.cuh"

namespace cubscope::select_indexed_cub {
namespace {

void run(SelectProblem& problem, Trial& trial) {
  SelectProblem::Index* count = problem.device_count(trial);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, indexed_input(problem), indexed_output(problem),
                                 count, static_cast<std::int64_t>(problem.input.size),
                                 ValueAbove{problem.threshold}, trial.stream());
  });
}

const RegisterVariant<SelectProblem> variant({.name = "cub", .api = "cub::DeviceSelect::If"}, run);

}  // namespace
}  // namespace cubscope::select_indexed_cub
