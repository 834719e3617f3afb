#pragma once

#include <functional>
#include <optional>

#include "bench/run/rounds.hpp"

namespace cubscope {

struct KernelPass {
  std::optional<int> signal;
  std::optional<std::string> obstacle;  ///< Why some configurations got no kernels.
};

/// Adds the kernels to each of `results` that was timed on a GPU. It runs them again in processes
/// of their own, so that CUPTI is never loaded where times are taken. A failure there stands.
KernelPass add_kernels(Results& results, Plan plan, RunOptions options, KernelSource source,
                       const std::function<void(const Position&)>& on_progress);

}  // namespace cubscope
