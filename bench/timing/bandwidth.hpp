#pragma once

#include "bench/timing/gpu.hpp"
#include "reports/model/context.hpp"

namespace cubscope {

/// Times a read and a copy of about `bytes` of random data, on the host if `gpu` is null. Throws if
/// either comes out wrong.
Bandwidth measure_bandwidth(const Gpu* gpu, std::size_t bytes);

}  // namespace cubscope
