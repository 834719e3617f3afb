#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cubscope {

/// "cub::DeviceScanKernel", from the mangled name of a kernel of CUB or Thrust. Nothing for any
/// other, though it may take their types.
std::optional<std::string> library_kernel_name(std::string_view symbol);

}  // namespace cubscope
