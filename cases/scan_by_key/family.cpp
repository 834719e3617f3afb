#include "cases/scan_by_key/problem.hpp"

namespace cubscope {
namespace {

const RegisterFamily<ScanByKeyProblem> scan_by_key_family(
    segment_sum_family("inclusive sums within each run of equal keys", false));

}  // namespace

ScanByKeyProblem::ScanByKeyProblem(const Params& params, Workspace& workspace)
    : values(workspace.input("values", params.type(), params.count("n"), params.distribution())),
      runs(segments_of(params, workspace)),
      keys(run_keys_input(workspace, runs)),
      sums(workspace.sums("sums", values.type, values.size)) {}

void ScanByKeyProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("prefix-sums", check_inclusive_sums(executor, values, runs, sums, summation));
}

}  // namespace cubscope
