#pragma once

#include <cstddef>
#include <cstdint>

#include "bench/data/distribution.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

// `row_length` is the period of whatever counts up or down; 0 makes the whole array one row.

namespace cubscope {

/// Each element depends only on its index, the seed and the shape, and has the same bits on the
/// host and on any GPU.
void generate(Executor executor, Array array, Distribution distribution, std::uint64_t seed,
              std::size_t row_length = 0);

/// Fills an integer array with each element's index in its row.
void generate_positions(Executor executor, Array array, std::size_t row_length = 0);

}  // namespace cubscope
