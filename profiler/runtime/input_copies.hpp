#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "gpu/cuda_handles.hpp"
#include "profiler/runtime/recorder.hpp"

// Copies the input of a few calls of each stack, for the advice to be measured on. The copies go to
// pinned host memory in the call's stream, so they take none of the program's GPU memory, and the
// host never waits for them.

namespace cubscope {

/// Those of the current context.
class InputCopies {
 public:
  explicit InputCopies(const TableFile& file) : file_(file) {}

  /// Before the launch that shows the input. What goes wrong is entered in the record.
  void consider(const std::shared_ptr<ObservedCall>& call, cudaStream_t stream);

  /// Saves those whose call has run. Makes no CUDA call.
  void collect();

 private:
  struct Buffer {
    Pinned<std::uint8_t> memory;
    std::size_t bytes = 0;
  };

  struct Piece {
    std::uint64_t begin;
    std::uint64_t length;
  };

  struct Copy {
    std::shared_ptr<ObservedCall> call;
    std::uint64_t made_at_call = 0;
    std::uint32_t launches_before = 0;
    Buffer keys;
    Buffer offsets;
    std::size_t key_bytes = 0;    ///< Of `keys`, that were copied.
    std::size_t asked_bytes = 0;  ///< The stack's `needed_bytes` at its start.
  };

  struct OfStack {
    std::list<Copy> under_way;
    std::size_t needed_bytes = 0;  ///< By the segments of an earlier copy, which fell short.
  };

  /// Pins no more than `limit` in all.
  Buffer take_buffer(std::size_t bytes, std::size_t limit);
  void release_buffers(Copy& copy);
  void prepare(Copy& copy, std::size_t limit);
  static void start(const Copy& copy, cudaStream_t stream);
  static std::vector<Piece> pieces_of(const Copy& copy, const ObservedCall& call);
  void save(const Copy& copy, std::size_t& needed_bytes) const;

  const TableFile& file_;
  std::map<StackRecord*, OfStack> stacks_;
  // Freeing pinned memory would wait for the whole GPU.
  std::multimap<std::size_t, Buffer> idle_;  ///< By size.
  std::list<Copy> abandoned_;                ///< The stream may still write to their buffers.
  std::size_t pinned_bytes_ = 0;
};

}  // namespace cubscope
