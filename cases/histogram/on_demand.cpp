#include "bench/compile/on_demand.hpp"
#include "cases/histogram/problem.hpp"

namespace cubscope::histogram_on_demand {
namespace {

Call histogram(const Params& params) {
  const bool even = params.text("levels") == "even";
  Call call{.headers = {"cub/device/device_histogram.cuh"},
            .operands = {{"const Item*", "samples"}, {"int*", "counts"}, {"int", "level_count"}},
            .function = concat("cub::DeviceHistogram::Histogram", even ? "Even" : "Range"),
            .types = {concat("static constexpr bool is_even = ", even ? "true;" : "false;")}};
  call.alias("Item", params.type());
  if (even) {
    call.operands.insert(call.operands.end(), {{"Item", "lower"}, {"Item", "upper"}});
  } else {
    call.operands.push_back({"const Item*", "levels"});
  }
  call.operands.push_back({"int", "n"});
  return call;
}

Binding bind(HistogramProblem& problem, Trial& trial) {
  const Executor executor = trial.workspace().executor();
  return {{{"samples", word_of(problem.samples.data)},
           {"counts", word_of(problem.counts.data)},
           {"level_count", problem.levels.size},
           {"levels", word_of(problem.levels.data)},
           {"lower", fetch_raw(executor, problem.levels, 0)},
           {"upper", fetch_raw(executor, problem.levels, problem.levels.size - 1)},
           {"n", problem.samples.size}}};
}

const RegisterOnDemand<HistogramProblem> row("cub", histogram, bind);

}  // namespace
}  // namespace cubscope::histogram_on_demand
