#pragma once

#include <cuda.h>
#include <cupti.h>

#include <cstdint>
#include <span>

// What the driver's functions mean for the order of streams, and where their arguments are.

namespace cubscope {

struct DriverCall {
  enum class Meaning : std::uint8_t {
    create_stream,
    record_event,
    wait_for_event,
    destroy_event,
    finish_stream,
    finish_event,
    finish_device,
    copy_to_host,  ///< Finishes the stream if the target is pageable memory.
    free_async,
    hidden_order,  ///< Can order streams in a way that is not followed.
    get_kernel,
    unload_library,
    launch,
    other_work,
  };

  struct Arguments {
    CUstream stream = nullptr;
    void* object = nullptr;  ///< The event, memory, library or function.
    unsigned flags = 0;
  };

  CUpti_CallbackId id;
  Meaning meaning;
  Arguments (*arguments)(const void* parameters);
  bool per_thread = false;  ///< Stream 0 is the thread's own.

  /// There are many of these, so they are followed only when it matters.
  [[nodiscard]] bool is_other_work() const { return meaning == Meaning::other_work; }
};

std::span<const DriverCall> driver_calls();

}  // namespace cubscope
