#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "gpu/cuda_handles.hpp"
#include "profiler/runtime/recorder.hpp"

// Copies the input of a few calls of each stack, for the advice to be measured on. The copies go to
// pinned host memory in the call's stream, so they take none of the program's GPU memory, and the
// host never waits for them.

namespace cubscope {

/// Whether this call's input would make a better copy than the one there is.
bool is_worth_copying(const ObservedCall& call, std::uint64_t copied_at_call);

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
    Buffer keys;
    Buffer offsets;
    std::uint64_t made_at_call = 0;
    std::shared_ptr<ObservedCall> under_way;
    std::uint32_t launches_before = 0;
    std::size_t key_bytes = 0;     ///< Of `keys`, that were copied.
    std::size_t needed_bytes = 0;  ///< By the segments of an earlier copy, which fell short.
  };

  void reserve(Buffer& buffer, std::size_t bytes);
  void start(Copy& copy, const ObservedCall& call, cudaStream_t stream);
  static std::vector<Piece> pieces_of(const Copy& copy, const ObservedCall& call);
  void save(Copy& copy, StackRecord& record) const;

  const TableFile& file_;
  std::map<StackRecord*, Copy> copies_;
  /// Freeing pinned memory would wait for the whole GPU.
  std::vector<Buffer> outgrown_;
  std::size_t pinned_bytes_ = 0;
};

}  // namespace cubscope
