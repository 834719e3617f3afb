#include "cases/sort/problem.hpp"
#include "cases/sort_values.hpp"
#include "validators/bit_coverage.hpp"
#include "validators/overlap.hpp"

// The family `sort`: its axes and suites, its inputs, and the checks of a sorted result.

namespace cubscope {

SortProblem::SortProblem(const Params& params, Workspace& workspace)
    : keys_in(workspace.input("keys_in", params.type(), params.count("n"), params.distribution())),
      keys_out(workspace.output("keys_out", keys_in.type, keys_in.size)),
      ordering{.descending = is_descending(params), .bits = {0, bit_width(keys_in.type)}},
      wide_count_(params.text("count") == "64") {
  if (params.text("values") != "none") {
    values_in = values_input(workspace, params);
    values_out = workspace.output("values_out", values_in.type, values_in.size);
  }
  if (params.text("bits") == "tight") {
    ordering.bits = needed_range(workspace.executor(), keys_in, ordering.descending);
  } else if (const auto range = parse_range(params.text("bits"))) {
    ordering.bits = {static_cast<int>(range->front()), static_cast<int>(range->back())};
  }
}

void SortProblem::start_from_outputs(Trial& trial) const {
  trial.workspace().restore_before_launch(keys_out, keys_in);
  trial.workspace().restore_before_launch(values_out, values_in);
}

void SortProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("overlap", check_disjoint({keys_in, values_in, keys_out, values_out}));
  verdict.add("bit-range", check_bit_coverage(executor, keys_in, ordering.bits));
  check_sorted(executor, verdict, {keys_in, values_in, keys_out, values_out}, ordering, true);
}

namespace {

Work sort_work(const Params& params) {
  const std::size_t item_bytes = byte_width(params.type()) + value_layout(params).bytes;
  return {params.number("n"), 2 * params.number("n") * static_cast<double>(item_bytes)};
}

Objection sort_is_beyond_build(const Params& params) {
  if (params.type() != KeyType::u32 && (params.text("count") == "64" || is_descending(params))) {
    return "descending order and 64-bit counts are built for u32 only";
  }
  return has_sized_values(params);
}

Objection sort_declines(const Params& params) {
  if (params.text("count") != "64") {
    return limit_items(params.number("n"), INT32_MAX, "with count:32; use count:64");
  }
  return params.text("values") == "none"
             ? std::nullopt
             : limit_items(params.number("n"), UINT32_MAX, "as the values are u32 positions");
}

Axis bits_axis() {
  Axis axis =
      Axis::choice("bits", {"all", "tight"},
                   "the whole key, the bits in which the keys differ, or begin_bit..end_bit");
  axis.takes_ranges = true;
  return axis;
}

Objection invalid_sort(const Params& params) {
  const auto range = parse_range(params.text("bits"));
  return range && std::cmp_greater(range->back(), bit_width(params.type()))
             ? Objection("the bit range goes past the key")
             : invalid_values(params);
}

const RegisterFamily<SortProblem> sort_family({
    .summary = "one array of keys, or of key-value pairs, sorted stably",
    .axes = {SortProblem::AllKeys::axis(), sort_values_axis(),
             Axis::count("n", 1 << 20, 0, "the number of keys"), Axis::distributions(), bits_axis(),
             Axis::choice("direction", {"ascending", "descending"}, "the order of the keys"),
             Axis::choice("count", {"32", "64"}, "the width of n's type")},
    .suites =
        {
            .quick = {"n=2^16,2^20,2^28", "type=u16,u64,f32", "values=u32",
                      "values=u32 n=2^26 dist=small bits=all,tight"},
            .ci = {"n=2^28", "type=u16,u32,u64,i32,f32 values=none,u32 n=2^16,2^26",
                   "values=u32 n=2^26 dist=small,entropy bits=all,tight",
                   "n=2^26 direction=ascending,descending count=32,64"},
            .full = {"type=u16,u32,u64,i32,f32 values=none,u32 n=2^12,2^16,2^20,2^24,2^28",
                     // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): it is one.
                     "type=u32,f32 values=u32 n=2^20,2^26 bits=all,tight "
                     "dist=normal,ascending,descending,equal,small,narrow,entropy,zipf,special",
                     "type=u64 dist=timestamps,tile_depth",
                     "values=u32 n=2^28 dist=small bits=all,tight",
                     "values=none,u32 n=2^20,2^28 direction=ascending,descending count=32,64"},
        },
    .work = sort_work,
    .nonsense = invalid_sort,
    .declines = sort_declines,
    .on_input = {"values=none,u32 bits=all,tight"},
    .beyond_build = sort_is_beyond_build,
});

}  // namespace
}  // namespace cubscope
