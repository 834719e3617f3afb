#pragma once

#include <cstddef>

// Tells the checker where the blocks of a memory pool begin and end. In a file that is built
// without the checker's flags, both calls are empty.

#if __has_include(<cubscope/pool.hpp>)
#include <cubscope/pool.hpp>
#define CUBSCOPE_IF_CHECKED(call) ::cubscope::checked::call
#else
#define CUBSCOPE_IF_CHECKED(call)
#endif

namespace cubscope {

// They are static, since a program may have files of both kinds.

/// The pool has handed out `bytes` at `block`.
static inline void pool_allocated([[maybe_unused]] const void* block,
                                  [[maybe_unused]] std::size_t bytes) {
  CUBSCOPE_IF_CHECKED(pool_allocated(block, bytes));
}

/// The pool is about to take the block back.
static inline void pool_freed([[maybe_unused]] const void* block) {
  CUBSCOPE_IF_CHECKED(pool_freed(block));
}

}  // namespace cubscope

#undef CUBSCOPE_IF_CHECKED
