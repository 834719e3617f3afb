#pragma once

#include <optional>
#include <string>

#include "profiler/sites/sites.hpp"

namespace cubscope {

/// Adds a note with the command, where `cubscope tune` takes the site's call and may well gain.
/// `number` is the site's, `has_workload` whether it can be captured, and
/// `capture` the folder that keeps the calls, if one does.
void suggest_tuning(ObservedSite& observed, int number, bool has_workload,
                    const std::optional<std::string>& capture, int architecture);

}  // namespace cubscope
