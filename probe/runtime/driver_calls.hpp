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
    copy_and_finish,
    copy_to_host,  ///< Finishes the stream if the target is pageable memory.
    allocate,
    allocate_async,
    free,  ///< Finishes the device too.
    free_async,
    hidden_order,  ///< Can order streams in a way that is not followed.
    begin_capture,
    end_capture,
    unload_code,
    end_context,
    launch,
    launch_graph,
    other_work,
  };

  struct Arguments {
    CUstream stream = nullptr;
    void* object = nullptr;  ///< The event or function, or the memory that is written.
    std::size_t amount = 0;  ///< Flags, or bytes.
    void* source = nullptr;  ///< The memory that is read, or a launch's parameters.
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
