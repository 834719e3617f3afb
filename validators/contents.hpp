#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

// Whether a call left its inputs alone, and wrote all of its outputs as it should.

namespace cubscope {

/// Depends on every element and its position. One changed element always changes it.
std::uint64_t checksum(Executor executor, Array array);

/// Rule `input-modified`: `input` still has the checksum taken before the call. If not,
/// `recreate` fills a like array with the original contents, to find what changed.
Findings check_unchanged(Executor executor, Array input, std::uint64_t checksum_before,
                         const std::function<void(Array)>& recreate);

/// Both have the same type and size.
std::optional<std::size_t> first_difference(Executor executor, Array first, Array second);

/// Rule `value`: `output` holds the same bits as `reference`, an array of the same type and size.
Findings check_equal(Executor executor, Array output, Array reference);

/// Rule `value`: `output[i]` has these raw bits.
Findings check_element(Executor executor, Array output, std::size_t i, std::uint64_t raw);

bool has_nan(Executor executor, Array array);

/// Rule `value`: `parts`, of u32, add up to the sum of the input's 32-bit words, modulo 2^32. The
/// input's size in bytes is even.
Findings check_word_sum(Executor executor, Array input, Array parts);

/// An output as a call left it, and the byte that filled it before the call.
struct PoisonedOutput {
  Array array;
  std::uint8_t poison = 0;
};

/// Rule `missing`: every element was written. It takes two runs with different poisons, because
/// a right answer can equal either one.
Findings check_written(Executor executor, PoisonedOutput first_run, PoisonedOutput second_run);

}  // namespace cubscope
