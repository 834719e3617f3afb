#include "cases/segmented_reduce/problem.hpp"

namespace cubscope {
namespace {

const RegisterFamily<SegmentedReduceProblem> segmented_reduce_family(
    segment_sum_family("the sum of each segment", true));

}  // namespace

SegmentedReduceProblem::SegmentedReduceProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      segments(segments_of(params, workspace)),
      offsets(offsets_input(workspace, segments)),
      sums(workspace.sums("sums", input.type, segments.count)) {}

void SegmentedReduceProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("segment-sums", check_segment_sums(executor, input, segments, sums, summation));
}

}  // namespace cubscope
