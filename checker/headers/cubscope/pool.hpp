#pragma once

#include <cubscope/library.hpp>

// Tells the library of a pool's blocks, which the driver does not know.

namespace cubscope::checked {

inline void pool_allocated(const void* block, std::size_t bytes) {
  if (const Hooks* hooks = checker()) {
    hooks->pool_allocated(block, bytes);
  }
}

inline void pool_freed(const void* block) {
  if (const Hooks* hooks = checker()) {
    hooks->pool_freed(block);
  }
}

}  // namespace cubscope::checked
