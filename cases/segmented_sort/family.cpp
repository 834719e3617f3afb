#include "cases/segmented_sort/problem.hpp"
#include "cases/sort_values.hpp"

namespace cubscope {
namespace {

Objection invalid_segmented_sort(const Params& params) {
  const Objection objection = all_are_empty(params);
  return objection ? objection : invalid_values(params);
}

Objection segmented_sort_is_beyond_build(const Params& params) {
  return is_descending(params) ? Objection("descending order is not built")
                               : has_sized_values(params);
}

const RegisterFamily<SegmentedSortProblem> segmented_sort_family({
    .summary = "each segment of keys, or of key-value pairs, sorted apart",
    .axes = {SegmentedSortProblem::EveryKey::axis(), sort_values_axis(), item_count_axis(),
             segment_lengths_axis(), Axis::distributions()},
    .suites = {.quick = {"n=2^12,2^22", "values=u32 n=2^22 segments=128"},
               .ci = {"values=u32 n=2^22 segments=medium,skewed,128"},
               .full = {"values=u32 n=2^22 segments=128",
                        "values=none,u32 n=2^16,2^22 segments=medium,tiny,huge,skewed,empty",
                        "values=none,u32 n=2^24 segments=128,1024,2048,1..256",
                        "type=f32 values=u32 n=2^24 segments=128,2048",
                        "type=u16,bf16 values=none,u32 n=2^24 segments=2048,65536",
                        "type=u64 values=u32 n=2^24 dist=uniform,small"}},
    .nonsense = invalid_segmented_sort,
    .declines = declines_past_int,
    .beyond_build = segmented_sort_is_beyond_build,
});

}  // namespace

SegmentedSortProblem::SegmentedSortProblem(const Params& params, Workspace& workspace)
    : keys_in(workspace.input("keys_in", params.type(), params.count("n"), params.distribution())),
      keys_out(workspace.output("keys_out", keys_in.type, keys_in.size)),
      segments(segments_of(params, workspace)),
      offsets(offsets_input(workspace, segments)),
      descending(is_descending(params)) {
  if (params.text("values") != "none") {
    values_in = values_input(workspace, params);
    values_out = workspace.output("values_out", values_in.type, values_in.size);
  }
}

void SegmentedSortProblem::check(Executor executor, Verdict& verdict) const {
  const Ordering ordering{descending, {0, bit_width(keys_in.type)}, 0, segments};
  check_sorted(executor, verdict, {keys_in, values_in, keys_out, values_out}, ordering, stable);
}

}  // namespace cubscope
