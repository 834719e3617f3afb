#include "bench/case.hpp"
#include "scores.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

using namespace cubscope;

namespace {

struct Scores : Problem {
  static constexpr const char* family = "scores";

  Scores(const Params& params, Workspace& workspace)
      : scores(workspace.input("scores", KeyType::u32, params.count("n"), Distribution::small)),
        sorted(workspace.output("sorted", scores.type, scores.size)) {}

  void check(Executor executor, Verdict& verdict) const override {
    verdict.add("order", check_order(executor, sorted, {.bits = {0, 32}}));
    verdict.add("permutation", check_permutation(executor, {scores}, {sorted}));
  }

  Array scores;
  Array sorted;
};

void measure(Scores& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return sort_scores(scratch, bytes, problem.scores.as<unsigned>(), problem.sorted.as<unsigned>(),
                       static_cast<int>(problem.scores.size), trial.stream());
  });
}

const RegisterFamily<Scores> family({
    .summary = "the library's sort",
    .axes = {item_count_axis()},
    .suites = {.quick = {"n=2^22"}, .ci = {"n=2^22,2^24"}},
});
const RegisterVariant<Scores> variant({.name = "sort", .api = "sort_scores"}, measure);

}  // namespace
