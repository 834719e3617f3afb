#pragma once

#include <cstddef>
#include <cstdint>

#include "validators/executor.hpp"

namespace cubscope {

/// Reads `words` 64-bit words as fast as memory allows and adds their wrapping sum to `*sum`.
/// `data` is aligned to 16 bytes and `words` is even. Does not wait for the device.
void streaming_read(Executor executor, const std::uint64_t* data, std::size_t words,
                    std::uint64_t* sum);

}  // namespace cubscope
