#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "bench/run/supervisor.hpp"

namespace cubscope {

constexpr int max_rounds = 100;
/// Enough to find a 3% change; docs/comparing.md has the measured rates.
constexpr int gate_rounds = 5;

struct Rounds {
  int count = 1;
  int first = 1;  ///< Each round's number and the seed choose its order.
  bool shuffled = false;
};

/// How far a run has come.
struct Position {
  int round = 1;
  std::size_t done = 0;   ///< In this round.
  std::size_t total = 0;  ///< In this round.
  std::string next;       ///< Empty at the end of the round.
};

/// Runs a plan once a round, each time in fresh processes, and pools the entries in the plan's
/// order. What has failed is not run again. Otherwise as `supervise`.
SupervisedRun run_rounds(const Plan& plan, const RunOptions& options, const Rounds& rounds,
                         const Context& context,
                         const std::function<void(const Results&, const Position&)>& on_progress);

struct KernelPass {
  std::optional<int> signal;
  std::optional<std::string> obstacle;  ///< Why some configurations got no kernels.
};

/// Adds the kernels to each of `results` that was timed on a GPU. It runs them again in processes
/// of their own, so that CUPTI is never loaded where times are taken. A failure there stands.
KernelPass add_kernels(Results& results, Plan plan, RunOptions options, KernelSource source,
                       const std::function<void(const Position&)>& on_progress);

}  // namespace cubscope
