#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubscope {

/// The parts of a mangled function's own qualified name, up to its first template arguments. The
/// demangler gives up on the longest of Thrust's symbols, and takes longer than a launch on the
/// rest.
std::vector<std::string_view> name_parts(std::string_view symbol);

/// "cub::DeviceScanKernel", from the mangled name of a kernel of CUB or Thrust. Nothing for any
/// other, though it may take their types.
std::optional<std::string> library_kernel_name(std::string_view symbol);

/// The same for any kernel, whose name is then without its namespaces.
std::string short_kernel_name(std::string_view symbol);

}  // namespace cubscope
