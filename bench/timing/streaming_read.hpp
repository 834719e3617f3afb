#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/array.hpp"
#include "gpu/executor.hpp"

// A read at the speed of memory: for the bandwidth ceiling, the flush of L2, and the floor under a
// top-k.

namespace cubscope {

/// Of what is read, from the cache. With `first` a read is about 2% faster, but displaces nothing.
enum class Eviction : std::uint8_t { normal, first };

/// How many u32 sums a read of so many bytes writes.
std::size_t streaming_read_sums(Executor executor, std::size_t bytes);

/// `sums` then add up to the sum of the input's 32-bit words, unless they are fewer than that.
/// `input` is aligned to 16 bytes, and on the host has whole words. Does not wait for the device.
void streaming_read(Executor executor, Array input, Array sums,
                    Eviction eviction = Eviction::normal);

}  // namespace cubscope
