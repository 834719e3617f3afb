#include <algorithm>

#include "bench/data/random.cuh"
#include "cases/find/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

std::size_t first_match_of(const Params& params) {
  return static_cast<std::size_t>(params.number("at") * params.number("n"));
}

void plant_match(Executor executor, Array items, std::uint64_t seed, std::size_t first) {
  fill_each(executor, items, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const auto item = static_cast<FindProblem::Item>(Random{seed, i}.word());
    return i < first ? item >> 1 : item | (i == first ? 1U << 31 : 0);
  });
}

/// What follows the match need not be read.
Work find_work(const Params& params) {
  const double read = std::min(static_cast<double>(first_match_of(params) + 1), params.number("n"));
  return {read, read * sizeof(FindProblem::Item), Ceiling::read};
}

const RegisterFamily<FindProblem> find_family({
    .summary = "the first item that satisfies a predicate",
    .axes = {item_count_axis(),
             Axis::fraction("at", 1, "where the first match is, as a share of n; at 1 is none")},
    .suites = {.quick = {"n=2^12,2^24"},
               .ci = {"n=2^24 at=0.5,1"},
               .full = {"n=2^16,2^24,2^28 at=0,0.01,0.5,1"}},
    .work = find_work,
    .declines = declines_past_int,
});

}  // namespace

FindProblem::FindProblem(const Params& params, Workspace& workspace)
    : first_match_(first_match_of(params)) {
  input = workspace.custom_input("input", KeyType::u32, params.count("n"), [&](Array array) {
    plant_match(workspace.executor(), array, workspace.seed(), first_match_);
  });
  index = workspace.output("index", KeyType::i32, 1);
}

void FindProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("index", check_element(executor, index, 0, first_match_));
}

}  // namespace cubscope
