#pragma once

#include <string>
#include <vector>

// Tells whether the GPU runs machine code or PTX. A project with cases of its own may build them
// for other architectures than cubscope's libraries, so both have a copy of code_probe.cu.

namespace cubscope {

/// One empty kernel for each set of architectures in the program.
std::vector<const void*>& code_probes();

/// For `GpuInfo::code`, on the current GPU.
std::string device_code();

}  // namespace cubscope
