#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "bench/input/binary_keys.hpp"

// NumPy's format for one array, in its versions 1 to 3.

namespace cubscope {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// Leaves the file at the data, which is exactly as long as the layout says. Throws `UsageError`.
BinaryLayout read_npy_header(std::istream& file, std::size_t file_bytes,
                             std::optional<KeyType> wanted);

/// A whole file. NumPy has no bf16, so those are saved as f32.
std::string to_npy(const KeyList& keys);

}  // namespace cubscope
