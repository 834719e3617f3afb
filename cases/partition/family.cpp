#include "cases/partition/problem.hpp"
#include "core/cub_bugs.hpp"

namespace cubscope {
namespace {

const RegisterKnownBug no_counts("^partition/cub/.*by:three_way/n:0/",
                                 cub_bugs::empty_three_way_partition);

const RegisterFamily<PartitionProblem> partition_family({
    .summary = "the items split into two or three parts",
    .axes = {PartitionProblem::Items::axis(),
             Axis::choice("by", {"if", "flagged", "three_way"},
                          "a predicate, a byte an item, or two predicates"),
             item_count_axis(), selectivity_axis(), Axis::distributions()},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24", "by=if,flagged,three_way n=2^26"},
               .full = {"n=2^24",
                        "type=u32,f64 by=if,flagged,three_way n=2^16,2^27 selectivity=0.01,0.5"}},
    .declines = declines_past_int,
});

}  // namespace

PartitionProblem::PartitionProblem(const Params& params, Workspace& workspace)
    : by_flags(params.text("by") == "flagged"),
      three_ways(params.text("by") == "three_way"),
      input(workspace.input("input", params.type(), params.count("n"), params.distribution())),
      first_limit(key_at_share(workspace.executor(), input, params.number("selectivity"))),
      second_limit(three_ways ? key_at_share(workspace.executor(), input,
                                             (1 + params.number("selectivity")) / 2)
                              : first_limit),
      labels(make_labels(params, workspace, input, first_limit, second_limit)),
      counts(workspace.output("counts", KeyType::i32, three_ways ? 2 : 1)) {
  if (three_ways) {
    first = output_for(workspace, "first", input.type, {labels, 1});
    second = output_for(workspace, "second", input.type, {labels, 2});
    rest = output_for(workspace, "rest", input.type, {labels, 0});
  } else {
    first = rest = workspace.output("output", input.type, input.size);
  }
}

void PartitionProblem::check(Executor executor, Verdict& verdict) const {
  Findings miscounts = check_element(executor, counts, 0, count_part(executor, {labels, 1}));
  Findings misplaced = check_placement(executor, input, first, {labels, 1});
  append(misplaced, check_placement(executor, input, rest, {labels, 0, !three_ways}));
  if (three_ways) {
    append(miscounts, check_element(executor, counts, 1, second.size));
    append(misplaced, check_placement(executor, input, second, {labels, 2}));
  }
  verdict.add("count", miscounts);
  verdict.add("placement", misplaced);
}

}  // namespace cubscope
