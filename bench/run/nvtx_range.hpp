#pragma once

#include <nvtx3/nvtx3.hpp>

namespace cubscope {

struct NvtxDomain {
  static constexpr const char* name = "cubscope";
};

using NvtxRange = nvtx3::scoped_range_in<NvtxDomain>;

}  // namespace cubscope
