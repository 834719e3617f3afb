#pragma once

#include <string_view>

#include "bench/plan/plan.hpp"

namespace cubscope {

/// Reads "I/N", or throws `UsageError`.
Shard parse_shard(std::string_view text);

/// The shard's part of a plan, which may be nothing. A workload's variants stay together, so that
/// they are ranked on one GPU, and the shards get about as many workloads of each size.
Plan take_shard(Plan plan, Shard shard);

}  // namespace cubscope
