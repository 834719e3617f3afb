#include "cases/for_each/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

Findings check_increments(Executor executor, Array input, Array output) {
  return check_each(executor, output,
                    [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return input.raw(i) + 1; });
}

const RegisterFamily<ForEachProblem> for_each_family(
    elementwise_family("one added to each item, in place"));

}  // namespace

ForEachProblem::ForEachProblem(const Params& params, Workspace& workspace)
    : input(element_input("input", params, workspace)),
      output(workspace.output("output", input.type, input.size)) {
  workspace.restore_before_launch(output, input);
}

void ForEachProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("elements", check_increments(executor, input, output));
}

}  // namespace cubscope
