#include "cases/reduce_by_key/problem.hpp"

namespace cubscope {
namespace {

const RegisterFamily<ReduceByKeyProblem> reduce_by_key_family(
    segment_sum_family("the sum of each run of equal keys", false));

}  // namespace

ReduceByKeyProblem::ReduceByKeyProblem(const Params& params, Workspace& workspace)
    : values(workspace.input("values", params.type(), params.count("n"), params.distribution())),
      runs(segments_of(params, workspace)),
      keys_in(run_keys_input(workspace, runs)),
      keys_out(workspace.output("keys_out", keys_in.type, runs.count)),
      sums(workspace.sums("sums", values.type, runs.count)),
      count(workspace.output("count", KeyType::i32, 1)) {}

void ReduceByKeyProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("run-keys", check_keys_of_runs(executor, keys_out, count));
  verdict.add("segment-sums", check_segment_sums(executor, values, runs, sums, summation));
}

}  // namespace cubscope
