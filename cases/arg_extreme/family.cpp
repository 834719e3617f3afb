#include "cases/arg_extreme/problem.hpp"
#include "validators/contents.hpp"
#include "validators/folds.hpp"

namespace cubscope {
namespace {

const RegisterFamily<ArgExtremeProblem> arg_extreme_family({
    .summary = "the least or largest item, with its first index",
    .axes = {ArgExtremeProblem::Items::axis(),
             Axis::choice("find", {"min", "max"}, "which extreme"), item_count_axis(1),
             Axis::distributions()},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24", "type=f32 find=min,max n=2^26"},
               .full = {"n=2^24", "type=u32,i64,f32 find=min,max n=2^16,2^28",
                        "n=2^24 dist=small,descending"}},
});

}  // namespace

ArgExtremeProblem::ArgExtremeProblem(const Params& params, Workspace& workspace)
    : largest(params.text("find") == "max"),
      input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      value(workspace.output("value", input.type, 1)),
      index(workspace.output("index", KeyType::i64, 1)) {
  if (has_nan(workspace.executor(), input)) {
    throw Declined("NaN is neither less nor larger");
  }
}

void ArgExtremeProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("extreme", check_extreme(executor, input, largest, value, index));
}

}  // namespace cubscope
