#include "cases/reduce/problem.hpp"

namespace cubscope {

ReduceProblem::ReduceProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      sum(workspace.sums("sum", input.type, 1)) {}

void ReduceProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("sum", check_sum(executor, input, sum, summation));
}

namespace {

Work reduce_work(const Params& params) {
  const double n = params.number("n");
  return {n, (n + 1) * static_cast<double>(byte_width(params.type())), Ceiling::read};
}

const RegisterFamily<ReduceProblem> reduce_family(sum_family("the sum of an array", reduce_work));

}  // namespace
}  // namespace cubscope
