#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "profiler/runtime/table.hpp"

// Which launches make one call, and what their arguments say of it.

namespace cubscope {

/// One call of CUB, while its kernels are launched and their times come in.
struct ObservedCall {
  StackRecord* record = nullptr;
  const LibraryKernel* last_kernel = nullptr;  ///< The latest known one, if it has any.
  const CallStack* unknown_stack = nullptr;    ///< Of its latest launch, if that was of no such.
  /// Before an unknown first kernel, the call that it may have interrupted.
  StackRecord* interrupted = nullptr;
  std::uintptr_t stream = 0;
  Arguments arguments;  ///< Each as the first kernel to have it gave it.
  std::uint64_t next_bit = 0;
  bool is_in_graph = false;
  bool knows_output = false;
  bool knows_buffers = false;
  bool shows_scratch = false;
  bool follows_copy = false;  ///< Its next launch does, so the gap before it is not the call's.
  std::uint32_t launches = 0;
  std::uint32_t timed_launches = 0;
  Nanoseconds last_end = 0;

  /// A `cudaFree` that followed it, and so may have waited for it.
  struct Release {
    std::array<StackRecord*, 2> records{};  ///< Its own stack's, and that of the scratch's user.
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
  } release;

  /// Its segments, or else its items.
  [[nodiscard]] std::uint64_t size() const {
    return arguments[Argument::segments].value_or(arguments[Argument::count].value_or(0));
  }
};

/// Whether a call may have more kernels after this one.
bool may_go_on(const LibraryKernel& last);

/// Whether a known kernel is the call's next.
bool continues(const ObservedCall& call, const LibraryKernel& kernel, const Arguments& arguments);

/// To the call and to its record.
void add_arguments(ObservedCall& call, const LibraryKernel& kernel, const Arguments& arguments);

/// Where all the keys are after this launch, if that is known.
std::optional<std::uint64_t> keys_after(const ObservedCall& call, const Arguments& arguments,
                                        bool has_input, std::uint32_t blocks);

}  // namespace cubscope
