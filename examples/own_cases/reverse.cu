#include <algorithm>
#include <cub/device/device_for.cuh>

#include "bench/case.hpp"
#include "validators/each.cuh"

using namespace cubscope;

namespace {

Findings check_reversed(Executor executor, Array input, Array output) {
  return check_each(executor, output, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return input.raw(input.size - 1 - i);
  });
}

struct Reverse : Problem {
  static constexpr const char* family = "reverse";

  Reverse(const Params& params, Workspace& workspace)
      : input(workspace.input("input", KeyType::u32, params.count("n"), Distribution::uniform)),
        output(workspace.output("output", input.type, input.size)) {}

  void check(Executor executor, Verdict& verdict) const override {
    verdict.add("reversed", check_reversed(executor, input, output));
  }

  Array input;
  Array output;
};

void on_gpu(Reverse& problem, Trial& trial) {
  const auto* input = problem.input.as<unsigned>();
  auto* output = problem.output.as<unsigned>();
  const std::size_t n = problem.input.size;
  const auto move_one = [=] __device__(std::size_t i) { output[i] = input[n - 1 - i]; };
  trial.measure(
      [&] { check_cuda(cub::DeviceFor::Bulk(n, move_one, trial.stream()), "reversing"); });
}

void on_host(Reverse& problem, Trial& trial) {
  trial.measure([&] {
    std::ranges::reverse_copy(items_of<unsigned>(problem.input), problem.output.as<unsigned>());
  });
}

const RegisterFamily<Reverse> family({
    .summary = "the items, last first",
    .axes = {item_count_axis()},
    .suites = {.quick = {"n=2^16,2^24"}, .ci = {"n=2^24"}, .full = {"n=2^16,2^24,2^28"}},
});
const RegisterVariant<Reverse> gpu({.name = "bulk", .api = "cub::DeviceFor::Bulk"}, on_gpu);
const RegisterVariant<Reverse> host(small_host_variant("std::ranges::reverse_copy"), on_host);

}  // namespace
