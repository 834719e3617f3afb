#pragma once

#include <cstddef>

#include "bench/timing/timer.hpp"
#include "reports/context.hpp"
#include "validators/executor.hpp"

namespace cubscope {

/// Times a read and a copy of about `bytes` of random data. Throws if either comes out wrong.
Bandwidth measure_bandwidth(Executor executor, Timer& timer, std::size_t bytes);

}  // namespace cubscope
