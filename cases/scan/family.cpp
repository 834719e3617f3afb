#include "cases/scan/problem.hpp"

namespace cubscope {

ScanProblem::ScanProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      output(workspace.sums("output", input.type, input.size)) {}

void ScanProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("prefix-sums", check_exclusive_sums(executor, input, output, summation));
}

namespace {

Work scan_work(const Params& params) {
  const double n = params.number("n");
  return {n, 2 * n * static_cast<double>(byte_width(params.type()))};
}

const RegisterFamily<ScanProblem> scan_family(sum_family("the exclusive prefix sums of an array",
                                                         scan_work));

}  // namespace
}  // namespace cubscope
