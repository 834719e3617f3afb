#pragma once

#include <cuda.h>

#include <cstddef>
#include <vector>

namespace cubscope {

/// Empty if the driver does not say.
std::vector<std::size_t> parameter_sizes(CUfunction function);

}  // namespace cubscope
