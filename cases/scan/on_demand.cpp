#include "bench/compile/on_demand.hpp"
#include "cases/scan/problem.hpp"

namespace cubscope::scan_on_demand {
namespace {

Call exclusive_sum(const Params& params) {
  Call call{.headers = {"cub/device/device_scan.cuh"},
            .operands = {{"const Item*", "in"}, {"Item*", "out"}, {"int", "n"}},
            .function = "cub::DeviceScan::ExclusiveSum"};
  call.alias("Item", params.type());
  return call;
}

Binding bind(ScanProblem& problem, Trial& /*trial*/) {
  // A policy may have smaller tiles than CUB's.
  constexpr std::size_t smallest_tile = 256;
  problem.summation.items_per_link = smallest_tile;
  return {{{"in", word_of(problem.input.data)},
           {"out", word_of(problem.output.data)},
           {"n", problem.input.size}}};
}

const RegisterOnDemand<ScanProblem> row("cub", exclusive_sum, bind);

}  // namespace
}  // namespace cubscope::scan_on_demand
