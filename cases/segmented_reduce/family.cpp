#include "cases/segmented_reduce/problem.hpp"

namespace cubscope {
namespace {

FamilySpec segmented_reduce_spec() {
  FamilySpec spec = segment_sum_family("the sum of each segment", true);
  *std::ranges::find(spec.axes, "type", &Axis::name) = SumTypes::axis();
  *std::ranges::find(spec.axes, "segments", &Axis::name) = segment_lengths_axis();
  spec.nonsense = [](const Params& params) {
    const Objection objection = all_are_empty(params);
    return objection ? objection : sums_to_nan(params);
  };
  return spec;
}

const RegisterFamily<SegmentedReduceProblem> segmented_reduce_family(segmented_reduce_spec());

}  // namespace

SegmentedReduceProblem::SegmentedReduceProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      segments(segments_of(params, workspace)),
      offsets(offsets_input(workspace, segments)),
      sums(workspace.sums("sums", input.type, segments.count)) {}

void SegmentedReduceProblem::take_a_thread_a_segment(const Trial& trial) {
  const std::vector<int> bounds = read_offsets(trial);
  if (std::ranges::adjacent_find(bounds, [](int begin, int end) { return end - begin > 4096; }) !=
      bounds.end()) {
    throw Declined("gives each segment one thread, so takes at most 4096 items in one");
  }
  summation.items_per_link = 1;
}

void SegmentedReduceProblem::take_a_call_a_segment() const {
  if (sums.size > 64) {
    throw Declined("makes a call for each segment, so takes at most 64");
  }
}

void SegmentedReduceProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("segment-sums", check_segment_sums(executor, input, segments, sums, summation));
}

}  // namespace cubscope
