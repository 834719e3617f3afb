#include "cases/segmented_scan/problem.hpp"

namespace cubscope {
namespace {

const RegisterFamily<SegmentedScanProblem> segmented_scan_family(
    segment_sum_family("inclusive sums within each segment", true));

}  // namespace

SegmentedScanProblem::SegmentedScanProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      segments(segments_of(params, workspace)),
      offsets(offsets_input(workspace, segments)),
      sums(workspace.sums("sums", input.type, input.size)) {}

void SegmentedScanProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("prefix-sums", check_inclusive_sums(executor, input, segments, sums, summation));
}

}  // namespace cubscope
