#include "cases/merge/problem.hpp"
#include "core/hash.hpp"
#include "validators/each.cuh"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

void fill_lists(Executor executor, Array keys, std::size_t split, bool apart, std::uint64_t seed) {
  fill_each(executor, keys, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    // Both lists climb by one a key on average, in random steps that leave gaps and ties.
    constexpr std::size_t stride = 8;
    const std::size_t place = i < split ? i : i - split;
    const std::size_t group = place / stride;
    const std::size_t rise = mix(mix(seed, i < split ? 0 : 1), group) % (stride + 1);
    return (group * stride) + (place % stride * rise / stride) +
           (apart && i < split ? keys.size : 0);
  });
}

const RegisterFamily<MergeProblem> merge_family({
    .summary = "two sorted lists of keys, or of key-value pairs, made one",
    .axes = {MergeProblem::Keys::axis(), values_axis(), item_count_axis(),
             Axis::choice("lists", {"interleaved", "apart"}, "whether their keys overlap")},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24", "values=none,u32 n=2^26"},
               .full = {"n=2^24",
                        "type=u32,u64 values=none,u32 n=2^16,2^27 lists=interleaved,apart"}},
    .declines = declines_past_int,
});

}  // namespace

MergeProblem::MergeProblem(const Params& params, Workspace& workspace)
    : split(params.count("n") * 2 / 5),
      keys_in(workspace.custom_input(
          "keys_in", params.type(), params.count("n"),
          [this, &workspace, apart = params.text("lists") == "apart"](Array keys) {
            fill_lists(workspace.executor(), keys, split, apart, workspace.seed());
          })),
      keys_out(workspace.output("keys_out", keys_in.type, keys_in.size)) {
  if (params.text("values") != "none") {
    values_in = workspace.positions("values_in", keys_in.size);
    values_out = workspace.output("values_out", values_in.type, keys_out.size);
  }
}

void MergeProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("order", check_order(executor, keys_out, {.bits = {0, bit_width(keys_in.type)}}));
  verdict.add("permutation",
              check_permutation(executor, {keys_in, values_in}, {keys_out, values_out}));
}

}  // namespace cubscope
