#pragma once

#include "core/finding.hpp"
#include "probe/profile/table.hpp"

namespace cubscope {

/// Whether a buffer that the sort writes overlaps another.
bool has_overlap(const AliasedSort& sort, const OperandTypes& types);

/// Rule `overlap`, in the checker's words, without the place.
Findings describe_overlaps(const AliasedSort& sort, const OperandTypes& types);

}  // namespace cubscope
