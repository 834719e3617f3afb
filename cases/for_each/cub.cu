#include "cases/cub_versions.cuh"
#include "cases/for_each/problem.hpp"

namespace cubscope::for_each_cub {
namespace {

template <class T>
struct Increment {
  __device__ void operator()(T& item) const { ++item; }
};

template <class T>
void measure(const ForEachProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceFor::ForEachN(scratch, bytes, problem.output.as<T>(),
                                    static_cast<std::int64_t>(problem.output.size), Increment<T>{},
                                    trial.stream());
  });
}

void run(ForEachProblem& problem, Trial& trial) {
  ElementTypes::visit(problem.output.type,
                      [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ForEachProblem> variant({.name = "cub",
                                               .api = "cub::DeviceFor::ForEachN",
                                               .declines = needs_cub<cub_since::device_for>},
                                              run);

}  // namespace
}  // namespace cubscope::for_each_cub
