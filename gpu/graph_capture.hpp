#pragma once

#include <functional>

#include "gpu/cuda_handles.hpp"

namespace cubscope {

/// What `queue` puts on `stream`, as a graph that is ready to launch; none of it has run. Null if
/// the work cannot be a graph, as when it waits, allocates or uses the default stream.
GraphExec capture_graph(cudaStream_t stream, const std::function<void()>& queue);

}  // namespace cubscope
