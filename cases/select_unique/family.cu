#include "bench/data/generate.hpp"
#include "cases/select_unique/problem.hpp"
#include "gpu/loops.cuh"

namespace cubscope {
namespace {

void repeat_keys(Executor executor, Array keys, std::size_t repeats) {
  for_each_index(executor, keys.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    if (i % repeats != 0) {
      keys.set_raw(i, keys.raw(i - (i % repeats)));
    }
  });
}

Array make_keys(const Params& params, Workspace& workspace) {
  const std::size_t repeats = params.count("repeats");
  if (repeats == 1) {
    return workspace.input("keys_in", params.type(), params.count("n"), params.distribution());
  }
  const auto fill = [=, &workspace](Array keys) {
    generate(workspace.executor(), keys, params.distribution(), workspace.seed());
    repeat_keys(workspace.executor(), keys, repeats);
  };
  return workspace.custom_input("keys_in", params.type(), params.count("n"), fill);
}

const RegisterFamily<UniqueProblem> select_unique_family({
    .summary = "the first of each run of equal keys, or of key-value pairs",
    .axes = {SelectTypes::axis(), values_axis(), item_count_axis(),
             Axis::count("repeats", 4, 1, "how often each key stands in a row"),
             Axis::distributions()},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24", "values=none,u32 n=2^26"},
               .full = {"n=2^24", "type=u32,f64 values=none,u32 n=2^16,2^27 repeats=1,4,1000"}},
    .declines = declines_past_int,
    .on_input = {"values=none,u32 repeats=1"},
});

}  // namespace

UniqueProblem::UniqueProblem(const Params& params, Workspace& workspace)
    : keys_in(make_keys(params, workspace)),
      count(workspace.output("count", KeyType::i32, 1)),
      heads_(workspace.reference("heads", KeyType::u8, keys_in.size)) {
  label_heads(workspace.executor(), heads_, keys_in);
  keys_out = output_for(workspace, "keys_out", keys_in.type, {heads_, 1});
  if (params.text("values") != "none") {
    values_in = workspace.positions("values_in", keys_in.size);
    values_out = workspace.output("values_out", values_in.type, keys_out.size);
  }
}

void UniqueProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("count", check_element(executor, count, 0, keys_out.size));
  Findings findings = check_placement(executor, keys_in, keys_out, {heads_, 1});
  append(findings, check_placement(executor, values_in, values_out, {heads_, 1}));
  verdict.add("placement", findings);
}

}  // namespace cubscope
