#include <unistd.h>

#include <cmath>

#include "bench/case.hpp"
#include "validators/sums.hpp"

// A second family, in the full suite alone: for known bugs, and for sums that do not repeat.

namespace cubscope {
namespace {

struct Sum : Problem {
  static constexpr const char* family = "faulty_sum";

  Sum(const Params& params, Workspace& workspace)
      : input(workspace.input("input", KeyType::f32, params.count("n"), Distribution::equal)),
        sum(workspace.sums("sum", KeyType::f32, 1)) {}

  void check(Executor executor, Verdict& verdict) const override {
    verdict.add("sum", check_sum(executor, input, sum, {}));
  }

  [[nodiscard]] float right() const { return *input.as<float>() * static_cast<float>(input.size); }

  Array input;
  Array sum;
};

void steady(Sum& problem, Trial& trial) {
  trial.measure([&] { problem.sum.set_raw(0, raw_bits(problem.right())); });
}

void varies_by_launch(Sum& problem, Trial& trial) {
  bool first = true;
  trial.measure([&] {
    problem.sum.set_raw(0, raw_bits(problem.right()) + (std::exchange(first, false) ? 1 : 0));
  });
}

void varies_by_process(Sum& problem, Trial& trial) {
  const auto ulps = static_cast<unsigned>(getpid()) % 251;
  trial.measure([&] { problem.sum.set_raw(0, raw_bits(problem.right()) + ulps); });
}

void wrong(Sum& problem, Trial& trial) {
  trial.measure([&] { problem.sum.set_raw(0, raw_bits(-1.0F)); });
}

void wrong_and_overruns(Sum& problem, Trial& trial) {
  trial.measure([&] { std::fill_n(problem.sum.as<float>(), 2, -1.0F); });
}

RegisterVariant<Sum> on_host(const char* name, void (*run)(Sum&, Trial&)) {
  return {{.name = name, .api = "a product", .space = Space::host}, run};
}

const RegisterFamily<Sum> family({.summary = "a sum of equal items",
                                  .axes = {item_count_axis(1)},
                                  .suites = {.full = {"n=1000"}}});

[[maybe_unused]] const std::array variants{
    on_host("steady", steady),
    on_host("varies_by_launch", varies_by_launch),
    on_host("varies_by_process", varies_by_process),
    on_host("known", wrong),
    on_host("known_but_mended", steady),
    on_host("known_but_overruns", wrong_and_overruns),
    on_host("of_another_version", wrong),
};

const RegisterKnownBug present({"/known", {"2.0.0", "10.0.0"}, "planted", "unplant it."});
const RegisterKnownBug past({"/of_another_version/", {"1.0.0", "1.90.0"}, "planted", "upgrade."});

}  // namespace
}  // namespace cubscope
