#include "cases/batched_copy/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

Findings check_copies(Executor executor, Array input, Segments buffers, Array output) {
  return check_each(executor, output, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Segments::Place mirror = buffers.locate(input.size - 1 - i);
    return input.raw(buffers.begins[mirror.segment + 1] - 1 - mirror.offset);
  });
}

const RegisterFamily<BatchedCopyProblem> batched_copy_family({
    .summary = "many buffers of unequal lengths, each copied to a place of its own",
    .axes = {BatchedCopyProblem::Items::axis(), item_count_axis(), segment_axis(true)},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24 segments=medium,skewed"},
               .full = {"n=2^24",
                        "type=u32,u8 n=2^16,2^26 segments=medium,tiny,huge,skewed,empty"}},
    .declines = declines_past_int,
});

}  // namespace

BatchedCopyProblem::BatchedCopyProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", params.type(), params.count("n"), Distribution::uniform)),
      buffers(segments_of(params, workspace)),
      offsets(offsets_input(workspace, buffers)),
      output(workspace.output("output", input.type, input.size)) {}

void BatchedCopyProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("elements", check_copies(executor, input, buffers, output));
}

}  // namespace cubscope
