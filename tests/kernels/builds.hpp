#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <type_traits>

// The calls are compiled for this GPU and as for two older ones, and linked into one program.
// CUBSCOPE_KERNELS=compute_75 or compute_80 has the tests take those, and `green` has them run in a
// green context of 16 multiprocessors.

#ifndef CUBSCOPE_KERNEL_BUILD
#define CUBSCOPE_KERNEL_BUILD native
#define CUBSCOPE_NATIVE_BUILD
#endif

namespace cubscope {

enum class Build : std::uint8_t { native, compute_75, compute_80 };

inline std::string_view kernel_setting() {
  const char* setting = std::getenv("CUBSCOPE_KERNELS");
  return setting == nullptr ? "" : setting;
}

/// Calls `visit` with the chosen build as a constant.
template <class Visit>
auto in_chosen_build(Visit visit) {
  if (kernel_setting() == "compute_75") {
    return visit(std::integral_constant<Build, Build::compute_75>{});
  }
  if (kernel_setting() == "compute_80") {
    return visit(std::integral_constant<Build, Build::compute_80>{});
  }
  return visit(std::integral_constant<Build, Build::native>{});
}

}  // namespace cubscope
