#include "bench/compile/on_demand.hpp"
#include "cases/reduce/problem.hpp"

namespace cubscope::reduce_on_demand {
namespace {

Call sum(const Params& params) {
  Call call{.headers = {"cub/device/device_reduce.cuh"},
            .operands = {{"const Item*", "in"}, {"Item*", "out"}, {"int", "n"}},
            .function = "cub::DeviceReduce::Sum"};
  call.alias("Item", params.type());
  return call;
}

Binding bind(ReduceProblem& problem, Trial& /*trial*/) {
  return {{{"in", word_of(problem.input.data)},
           {"out", word_of(problem.sum.data)},
           {"n", problem.input.size}}};
}

const RegisterOnDemand<ReduceProblem> row("cub", sum, bind);

}  // namespace
}  // namespace cubscope::reduce_on_demand
