#include "tests/faulty/problem.hpp"
#include "validators/overlap.hpp"
#include "validators/permutation.hpp"

namespace cubscope {

CopyProblem::CopyProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", KeyType::u32, params.count("n"), Distribution::ascending)),
      output(workspace.output("output", input.type, input.size)) {}

void CopyProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("overlap", check_disjoint({input, output}));
  verdict.add("permutation", check_permutation(executor, {input}, {output}));
}

namespace {

const RegisterFamily<CopyProblem> family({
    .summary = "a copy, done wrongly in many ways",
    .axes = {Axis::count("n", 1000, 1, "the number of items")},
    .suites = {.quick = {"n=1000"}},
    .work = [](const Params& params) { return Work{params.number("n"), 8 * params.number("n")}; },
});

}  // namespace
}  // namespace cubscope
