#pragma once

#include <filesystem>
#include <optional>

#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "bench/run/process.hpp"
#include "reports/model/context.hpp"

namespace cubscope {

/// Searches, in a worker, for fewer keys on which an invalid configuration breaks the same rule,
/// and saves them at `path` as `.npy`. A crash, the timeout or an interrupt leaves the best so far.
/// Returns the configuration on those keys; nothing if no list of keys made it fail again.
std::optional<Configuration> shrink(const Configuration& invalid, RunOptions options,
                                    const Context& context, const std::filesystem::path& path,
                                    const Interrupts& interrupts);

}  // namespace cubscope
