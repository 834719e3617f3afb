#include "cases/cub_versions.cuh"
#include "cases/find/problem.hpp"

namespace cubscope::find_cub {
namespace {

void run(FindProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceFind::FindIf(scratch, bytes, problem.input.as<const FindProblem::Item>(),
                                   problem.index.as<int>(), FindProblem::Matches{},
                                   static_cast<int>(problem.input.size), trial.stream());
  });
}

Objection declines(const Params& params) {
  if (Objection too_old = needs_cub<cub_since::device_find>(params)) {
    return too_old;
  }
  return params.count("n") == 0 ? Objection("FindIf returns cudaErrorInvalidValue for no items")
                                : std::nullopt;
}

const RegisterVariant<FindProblem> variant(
    {.name = "cub", .api = "cub::DeviceFind::FindIf", .declines = declines}, run);

}  // namespace
}  // namespace cubscope::find_cub
