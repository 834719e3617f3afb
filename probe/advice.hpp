#pragma once

// The advice that both the checker and the profiler give.

namespace cubscope {

/// For a sort whose output overlaps another of its buffers.
constexpr const char* use_double_buffer =
    "pass a separate output, or use the DoubleBuffer overload and read Current().";

}  // namespace cubscope
