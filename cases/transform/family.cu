#include "cases/transform/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

Findings check_totals(Executor executor, Array left, Array right, Array output) {
  return check_each(executor, output,
                    [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return left.raw(i) + right.raw(i); });
}

const RegisterFamily<TransformProblem> transform_family(
    elementwise_family("two arrays added item by item"));

}  // namespace

TransformProblem::TransformProblem(const Params& params, Workspace& workspace)
    : left(element_input("left", params, workspace)),
      right(element_input("right", params, workspace)),
      output(workspace.output("output", left.type, left.size)) {}

void TransformProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("elements", check_totals(executor, left, right, output));
}

}  // namespace cubscope
