#include "bench/data/random.cuh"
#include "cases/find_bound/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

void fill_with_duplicates(Executor executor, Array sorted) {
  fill_each(executor, sorted, [] CUBSCOPE_HOST_DEVICE(std::size_t i) { return (i / 2 * 3) + 2; });
}

void fill_with_sought(Executor executor, Array values, std::uint64_t seed) {
  fill_each(executor, values, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return Random{seed, i}.word() % ((values.size / 2 * 3) + 6);
  });
}

/// By arithmetic, and so with no search of its own.
Findings check_bounds(Executor executor, Array values, Array bounds, bool is_upper) {
  return check_each(executor, bounds, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::uint64_t before = (values.raw(i) + (is_upper ? 1 : 0)) / 3 * 2;
    return before < values.size ? before : values.size;
  });
}

const RegisterFamily<FindBoundProblem> find_bound_family({
    .summary = "a binary search for each value",
    .axes = {item_count_axis(), Axis::choice("bound", {"lower", "upper"}, "which side of a tie")},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24"},
               .full = {"n=2^16,2^20,2^24 bound=lower,upper"}},
    .declines = declines_past_int,
});

}  // namespace

FindBoundProblem::FindBoundProblem(const Params& params, Workspace& workspace)
    : is_upper(params.text("bound") == "upper") {
  const Executor executor = workspace.executor();
  const std::uint64_t seed = workspace.seed();
  const std::size_t n = params.count("n");
  sorted = workspace.custom_input("sorted", KeyType::u32, n,
                                  [=](Array array) { fill_with_duplicates(executor, array); });
  values = workspace.custom_input("values", KeyType::u32, n,
                                  [=](Array array) { fill_with_sought(executor, array, seed); });
  bounds = workspace.output("bounds", KeyType::u32, n);
}

void FindBoundProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("elements", check_bounds(executor, values, bounds, is_upper));
}

}  // namespace cubscope
