#pragma once

#include <optional>

#include "core/finding.hpp"
#include "validators/checked/cubscope/mailbox.hpp"

namespace cubscope {

/// Rule `block-shape`: puts a kernel's report into words. Nothing for one from CUB's or Thrust's
/// own kernels, where it repeats a report of the user's or is deliberate.
std::optional<Finding> explain(const checked::BlockReport& report);

}  // namespace cubscope
