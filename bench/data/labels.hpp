#pragma once

#include <cstdint>

#include "gpu/array.hpp"
#include "gpu/executor.hpp"

// What a selection should do with each key, as a byte a key. Keys compare as they do in C++.

namespace cubscope {

/// The raw bits of a key that about `share` of them lie below, from a sample. For 0 and 1 it is
/// the type's lowest and largest.
std::uint64_t key_at_share(Executor executor, Array keys, double share);

/// 1 below the first limit, else 2 below the second, else 0. The limits are raw bits.
Array label_below(Executor executor, Array labels, Array keys, std::uint64_t first_limit,
                  std::uint64_t second_limit);

/// 1 for a key that differs from the one before it, else 0.
Array label_heads(Executor executor, Array labels, Array keys);

}  // namespace cubscope
