#include "cases/select/problem.hpp"

namespace cubscope {
namespace {

const RegisterFamily<FilterProblem> select_family({
    .summary = "the items below a limit, in order",
    .axes = {SelectTypes::axis(),
             Axis::choice("by", {"if", "flagged"}, "a predicate, or a byte an item"),
             item_count_axis(), selectivity_axis(), Axis::distributions()},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24", "by=if,flagged n=2^26"},
               .full = {"n=2^24", "type=u32,f64 by=if,flagged n=2^16,2^28 selectivity=0.01,0.5,1"}},
    .on_input = {"by=if,flagged"},
});

}  // namespace

FilterProblem::FilterProblem(const Params& params, Workspace& workspace)
    : by_flags(params.text("by") == "flagged"),
      input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      limit(key_at_share(workspace.executor(), input, params.number("selectivity"))),
      labels(make_labels(params, workspace, input, limit, limit)),
      output(output_for(workspace, "output", input.type, {labels, 1})),
      count(workspace.output("count", KeyType::i64, 1)) {}

void FilterProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("count", check_element(executor, count, 0, output.size));
  verdict.add("placement", check_placement(executor, input, output, {labels, 1}));
}

}  // namespace cubscope
