#include "cases/segmented_sort/problem.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

Axis lengths_axis() {
  Axis axis = segment_axis(true);
  axis.help += "; also one length such as 128, or a range such as 1..256";
  axis.takes_ranges = axis.takes_counts = true;
  return axis;
}

Objection all_are_empty(const Params& params) {
  const auto lengths = parse_count_or_range(params.text("segments"));
  return lengths && lengths->back() == 0 ? Objection("segments of length 0 hold no keys")
                                         : std::nullopt;
}

const RegisterFamily<SegmentedSortProblem> segmented_sort_family({
    .summary = "each segment of keys, or of key-value pairs, sorted apart",
    .axes = {SegmentedSortProblem::AllKeys::axis(), values_axis(), item_count_axis(),
             lengths_axis(), Axis::distributions()},
    .suites = {.quick = {"n=2^12,2^22", "values=u32 n=2^22 segments=128"},
               .ci = {"values=u32 n=2^22 segments=medium,skewed,128"},
               .full = {"values=u32 n=2^22 segments=128",
                        "values=none,u32 n=2^16,2^22 segments=medium,tiny,huge,skewed,empty",
                        "values=none,u32 n=2^24 segments=128,1024,2048,1..256",
                        "type=f32 values=u32 n=2^24 segments=128,2048",
                        "type=u64 values=u32 n=2^24 dist=uniform,small"}},
    .nonsense = all_are_empty,
    .declines = declines_past_int,
});

}  // namespace

SegmentedSortProblem::SegmentedSortProblem(const Params& params, Workspace& workspace)
    : keys_in(workspace.input("keys_in", params.type(), params.count("n"), params.distribution())),
      keys_out(workspace.output("keys_out", keys_in.type, keys_in.size)),
      segments(segments_of(params, workspace)),
      offsets(offsets_input(workspace, segments)) {
  if (params.text("values") != "none") {
    values_in = workspace.positions("values_in", keys_in.size);
    values_out = workspace.output("values_out", values_in.type, keys_out.size);
  }
}

void SegmentedSortProblem::check(Executor executor, Verdict& verdict) const {
  const Ordering ordering{.bits = {0, bit_width(keys_in.type)}, .segments = segments};
  verdict.add("order", check_order(executor, keys_out, ordering));
  verdict.add("permutation", check_permutation(executor, {keys_in, values_in, 0, segments},
                                               {keys_out, values_out, 0, segments}));
  if (stable && values_in.present()) {
    verdict.add("stability", check_stability(executor, keys_out, values_out, ordering));
  }
}

}  // namespace cubscope
