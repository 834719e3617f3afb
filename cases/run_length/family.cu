#include "cases/run_length/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

Findings check_lengths(Executor executor, Array lengths, Segments runs) {
  return check_each(executor, lengths,
                    [=] CUBSCOPE_HOST_DEVICE(std::size_t run) { return runs.length(run); });
}

const RegisterFamily<RunLengthProblem> run_length_family({
    .summary = "the key and length of each run of equal u32 keys",
    .axes = {item_count_axis(), segment_axis(false)},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24 segments=medium,tiny"},
               .full = {"n=2^24", "n=2^16,2^26 segments=medium,tiny,huge,skewed"}},
    .declines = declines_past_int,
});

}  // namespace

RunLengthProblem::RunLengthProblem(const Params& params, Workspace& workspace)
    : runs(segments_of(params, workspace)),
      keys_in(run_keys_input(workspace, runs)),
      keys_out(workspace.output("keys_out", keys_in.type, runs.count)),
      lengths(workspace.output("lengths", KeyType::i32, runs.count)),
      count(workspace.output("count", KeyType::i32, 1)) {}

void RunLengthProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("run-keys", check_keys_of_runs(executor, keys_out, count));
  verdict.add("elements", check_lengths(executor, lengths, runs));
}

}  // namespace cubscope
