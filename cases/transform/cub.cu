#include <cuda/std/functional>
#include <cuda/std/tuple>

#include "cases/cub_versions.cuh"
#include "cases/transform/problem.hpp"

namespace cubscope::transform_cub {
namespace {

template <class T>
void measure(const TransformProblem& problem, Trial& trial) {
  const auto inputs =
      cuda::std::make_tuple(problem.left.as<const T>(), problem.right.as<const T>());
  trial.measure([&] {
    check_cuda(cub::DeviceTransform::Transform(inputs, problem.output.as<T>(),
                                               static_cast<std::int64_t>(problem.output.size),
                                               cuda::std::plus<T>{}, trial.stream()),
               "launching");
  });
}

void run(TransformProblem& problem, Trial& trial) {
  ElementTypes::visit(problem.output.type,
                      [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<TransformProblem> variant(
    {.name = "cub",
     .api = "cub::DeviceTransform::Transform",
     .declines = needs_cub<cub_since::device_transform>},
    run);

}  // namespace
}  // namespace cubscope::transform_cub
