#include "bench/compile/on_demand.hpp"
#include "cases/select/problem.hpp"

namespace cubscope::select_on_demand {
namespace {

Call selection(const Params& params) {
  const bool by_flags = params.text("by") == "flagged";
  Call call{
      .headers = {"cub/device/device_select.cuh"},
      .operands = {{"const Item*", "in"},
                   {"Item*", "out"},
                   {"std::int64_t*", "count"},
                   {"std::int64_t", "n"}},
      .function = by_flags ? "cub::DeviceSelect::Flagged" : "cub::DeviceSelect::If",
      .types = {concat("using Flags = ", by_flags ? "const std::uint8_t*;" : "cub::NullType*;")},
      .definitions = R"(
struct Below {
  Item limit;
  __host__ __device__ bool operator()(Item item) const { return item < limit; }
};)"};
  call.alias("Item", params.type());
  if (by_flags) {
    call.operands.insert(call.operands.begin() + 1, {"Flags", "flags"});
  } else {
    call.operands.push_back({"Below", "predicate"});
  }
  return call;
}

Binding bind(FilterProblem& problem, Trial& /*trial*/) {
  return {{{"in", word_of(problem.input.data)},
           {"flags", word_of(problem.labels.data)},
           {"out", word_of(problem.output.data)},
           {"count", word_of(problem.count.data)},
           {"n", problem.input.size},
           {"predicate", problem.limit}}};
}

const RegisterOnDemand<FilterProblem> row("cub", selection, bind);

}  // namespace
}  // namespace cubscope::select_on_demand
