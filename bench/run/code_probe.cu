#include "bench/run/device_code.hpp"

namespace cubscope {
namespace {

__global__ void code_probe() {}

[[maybe_unused]] const void* const registered_probe =
    code_probes().emplace_back(reinterpret_cast<const void*>(code_probe));

}  // namespace
}  // namespace cubscope
