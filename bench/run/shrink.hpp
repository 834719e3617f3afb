#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "bench/data/key_list.hpp"
#include "bench/plan/plan.hpp"
#include "bench/run/interrupts.hpp"
#include "bench/run/options.hpp"
#include "reports/model/context.hpp"

namespace cubscope {

/// Drops rows, and then the same places from each row, for as long as `still_fails`. It keeps the
/// order and at least one key, and asks at most a few thousand times.
KeyList find_smaller_keys(KeyList keys, const std::function<bool(const KeyList&)>& still_fails);

/// Searches, in a worker, for fewer keys on which an invalid configuration breaks the same rule,
/// and saves them at `path` as `.npy`. A crash, the timeout or an interrupt leaves the best so far.
/// Returns the configuration on those keys; nothing if no list of keys made it fail again.
std::optional<Configuration> shrink(const Configuration& invalid, RunOptions options,
                                    const Context& context, const std::filesystem::path& path,
                                    const Interrupts& interrupts);

}  // namespace cubscope
