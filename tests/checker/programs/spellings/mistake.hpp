#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <memory>

/// Arguments for a sum whose output is its input. Each line marked `found` must be reported.
/// Without a GPU the addresses are the host's: the rule needs no more, and the call then fails.
class Aliased {
 public:
  Aliased() {
    void* memory = nullptr;
    if (cudaMalloc(&memory, sizeof(stand_in)) == cudaSuccess) {
      on_device_.reset(memory);
      data = static_cast<int*>(memory);
      scratch = data + 4;
    }
  }

  int* data = stand_in.data();
  void* scratch = data + 4;
  std::size_t bytes = 1;

 private:
  static inline std::array<int, 8> stand_in{};
  std::unique_ptr<void, cudaError_t (*)(void*)> on_device_{nullptr, cudaFree};
};

void call_in_wrapped_library();
/// False if there is a GPU, and the call from its kernel went wrong.
bool call_in_device_code();
