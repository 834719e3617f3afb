#pragma once

#include <functional>
#include <span>

#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "reports/model/results.hpp"

namespace cubscope {

/// The body of a worker process. Its first message has only the context, to which the first worker
/// of a run adds the GPU and the bandwidths; each later one has the next configuration's entry.
/// It stops after a failure, which may have damaged this process or its CUDA context.
void work(std::span<const Configuration> configurations, const RunOptions& options, Context context,
          const std::function<void(const Results&)>& send);

}  // namespace cubscope
