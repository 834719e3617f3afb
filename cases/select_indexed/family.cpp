#include <cmath>

#include "bench/data/labels.hpp"
#include "cases/select_indexed/problem.hpp"
#include "validators/contents.hpp"
#include "validators/selection.hpp"

namespace cubscope {
namespace {

/// Just below the key at 1 - selectivity, so that 1 takes the least too.
float threshold_for(const Params& params, Executor executor, Array input) {
  const double share = 1 - params.number("selectivity");
  if (!params.has_given_keys()) {
    // The input is uniform in [0, 1).
    return std::nextafter(static_cast<float>(share), -1.0F);
  }
  if (has_nan(executor, input)) {
    throw Declined("NaN is not above or below a threshold");
  }
  return std::nextafter(from_raw_bits<float>(key_at_share(executor, input, share)), -INFINITY);
}

Work select_indexed_work(const Params& params) {
  const double n = params.number("n");
  const double selectivity = params.number("selectivity");
  const double selected = std::round(n * selectivity);
  return {n, (n * sizeof(float)) + (selected * (sizeof(float) + sizeof(SelectProblem::Index))),
          selectivity < 0.25 ? Ceiling::read : Ceiling::copy};
}

const RegisterFamily<SelectProblem> select_indexed_family({
    .summary = "the f32 items above a threshold, with their indices, in order",
    .axes = {item_count_axis(),
             Axis::fraction("selectivity", 0.5, "the share of them that is selected")},
    .suites =
        {
            .quick = {"n=2^16,2^24 selectivity=0.01,0.5"},
            .ci = {"n=2^24 selectivity=0.5", "n=2^16,2^22,2^27 selectivity=0.01,0.5"},
            .full = {"n=2^12,2^16,2^20,2^24,2^28 selectivity=0,0.001,0.01,0.1,0.5,1"},
        },
    .work = select_indexed_work,
    .declines = declines_past_int,
    .on_input = {"selectivity=0.5"},
});

}  // namespace

SelectProblem::SelectProblem(const Params& params, Workspace& workspace)
    : input(workspace.input("input", KeyType::f32, params.count("n"), Distribution::uniform)),
      threshold(threshold_for(params, workspace.executor(), input)),
      values(workspace.output("values", input.type,
                              count_above(workspace.executor(), input, ordered_bits(threshold)))),
      indices(workspace.output("indices", key_type_of<Index>(), values.size)) {}

SelectProblem::Index* SelectProblem::device_count(Trial& trial) {
  device_count_ = trial.workspace().output("count", key_type_of<Index>(), 1);
  return device_count_.as<Index>();
}

void SelectProblem::check(Executor executor, Verdict& verdict) const {
  const std::size_t count =
      device_count_.present() ? fetch_raw(executor, device_count_, 0) : host_count;
  verdict.add("selection",
              check_selection(executor, input, ordered_bits(threshold), {values, indices, count}));
}

}  // namespace cubscope
