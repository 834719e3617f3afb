#pragma once

#include "core/finding.hpp"
#include "gpu/executor.hpp"
#include "validators/multiset.hpp"

namespace cubscope {

/// Rules `missing`, `duplicate` and `value`: each segment of `output` holds the same keys as that
/// of `input`, bit for bit, each with its own value. Both have the same size and segments.
Findings check_permutation(Executor executor, const Multiset& input, const Multiset& output);

}  // namespace cubscope
