#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "profiler/runtime/signatures.hpp"

// PyTorch's own kernels for sorting rows and for top-k.

namespace cubscope {

/// A quick test that passes all of them, and few others.
bool may_be_torch_kernel(const char* symbol);

std::optional<LibraryKernel> identify_torch_kernel(const std::string& symbol,
                                                   std::span<const std::size_t> parameter_bytes);

/// Whether the slices of a `TensorInfo` lie end to end, for so many rows as `arguments` has.
bool has_packed_rows(const void* tensor, std::size_t index_bytes, const Arguments& arguments);

}  // namespace cubscope
