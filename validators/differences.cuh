#pragma once

#include "gpu/array.hpp"
#include "gpu/loops.cuh"

namespace cubscope {

/// Where two arrays of one type and size differ in any bit.
static inline Hits differences(Executor executor, Array first, Array second) {
  return find_all(executor, first.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return first.raw(i) != second.raw(i);
  });
}

}  // namespace cubscope
