#include "cases/topk/problem.hpp"
#include "kernels/device_topk.cuh"

namespace cubscope::topk_fast {
namespace {

template <DeviceTopK::Order order>
void run(TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  problem.sorted = order == DeviceTopK::Order::best_first;
  TopKProblem::AllKeys::visit(problem.input.type, [&]<class Key>(Key) {
    trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
      return DeviceTopK::largest(scratch, bytes, problem.input.as<const Key>(),
                                 problem.values.as<Key>(), problem.indices.as<TopKProblem::Index>(),
                                 {shape.rows, shape.n, shape.k}, order, trial.stream());
    });
  });
}

const RegisterVariant<TopKProblem> unsorted({.name = "fast", .api = "cubscope::DeviceTopK"},
                                            run<DeviceTopK::Order::any>);
const RegisterVariant<TopKProblem> sorted({.name = "fast_sorted",
                                           .api = "cubscope::DeviceTopK, with the best first"},
                                          run<DeviceTopK::Order::best_first>);

}  // namespace
}  // namespace cubscope::topk_fast
