#include "bench/timing/streaming_read.hpp"
#include "cases/topk/problem.hpp"

namespace cubscope::topk_read_floor {
namespace {

void run(TopKProblem& problem, Trial& trial) {
  const Executor executor = trial.workspace().executor();
  problem.word_sums = trial.workspace().output(
      "word_sums", KeyType::u32, streaming_read_sums(executor, problem.input.bytes()));
  trial.measure(
      [&] { streaming_read(executor, problem.input, problem.word_sums, Eviction::first); });
}

Work reading(const Params& params) {
  const double items = topk_items(params);
  return {items, items * static_cast<double>(byte_width(params.type())), Ceiling::read};
}

const RegisterVariant<TopKProblem> variant(
    {.name = "read_floor", .api = "a kernel that only reads the input", .floor = reading}, run);

}  // namespace
}  // namespace cubscope::topk_read_floor
