#pragma once

#include <cuda.h>
#include <cupti.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The driver's functions that a profile follows, and where their arguments are.

namespace cubscope {

struct DriverLaunch {
  CUfunction function = nullptr;
  CUstream stream = nullptr;
  void** parameters = nullptr;
  std::uint32_t blocks = 0;
};

struct ProfiledCall {
  enum class Meaning : std::uint8_t {
    launch,
    allocation,
    release,
    wait,
    hold,  ///< Other work that can keep a stream waiting for the host.
    end_of_context,
  };

  CUpti_CallbackId id;
  Meaning meaning;
  DriverLaunch (*launch)(const void* parameters) = nullptr;
};

std::span<const ProfiledCall> profiled_calls();

}  // namespace cubscope
