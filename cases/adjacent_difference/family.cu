#include "cases/adjacent_difference/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

Findings check_differences(Executor executor, Array input, Array output) {
  return check_each(executor, output, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return input.raw(i) - (i == 0 ? 0 : input.raw(i - 1));
  });
}

const RegisterFamily<DifferenceProblem> adjacent_difference_family(
    elementwise_family("each item less the one before it"));

}  // namespace

DifferenceProblem::DifferenceProblem(const Params& params, Workspace& workspace)
    : input(element_input("input", params, workspace)),
      output(workspace.output("output", input.type, input.size)) {}

void DifferenceProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("elements", check_differences(executor, input, output));
}

}  // namespace cubscope
