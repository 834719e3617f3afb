#pragma once

#include <cstddef>
#include <functional>

namespace cubscope {

constexpr std::size_t max_host_parts = 16;

/// Splits [0, count) into consecutive parts, calls `body(part, begin, end)` for each on a thread
/// of its own, and waits. A short range is one part, run on this thread. `body` does not throw.
void for_each_host_part(std::size_t count,
                        const std::function<void(std::size_t, std::size_t, std::size_t)>& body);

}  // namespace cubscope
