#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/key_type.hpp"

// Calls of the sorts with their types as values, so that the tests need no nvcc.

namespace cubscope {

struct SortTypes {
  KeyType key;
  std::size_t value_bytes;  ///< 0 for none.
};

/// Those that are compiled. A signed key shares the kernels of the unsigned.
constexpr auto sort_types = std::to_array<SortTypes>({{KeyType::u32, 0},
                                                      {KeyType::u32, 4},
                                                      {KeyType::i32, 0},
                                                      {KeyType::i32, 4},
                                                      {KeyType::f32, 0},
                                                      {KeyType::f32, 8},
                                                      {KeyType::i16, 0},
                                                      {KeyType::bf16, 0},
                                                      {KeyType::f16, 1},
                                                      {KeyType::i64, 0},
                                                      {KeyType::f64, 24}});

struct SortCall {
  SortTypes types;
  std::int64_t n = 0;
  bool descending = false;
  void* keys_in = nullptr;
  void* keys_out = nullptr;
  void* values_in = nullptr;
  void* values_out = nullptr;
  cudaStream_t stream = nullptr;

  cudaError_t whole(void* scratch, std::size_t& bytes) const;

  struct Segments {
    std::int64_t count;
    const std::int64_t* begins;
    const std::int64_t* ends;
    /// Through `cub::DoubleBuffer`s, whose current halves must then be the outputs.
    bool may_overwrite = false;
  };
  cudaError_t in_segments(void* scratch, std::size_t& bytes, Segments segments) const;

  /// Of f32 keys with 8-byte indices, or of 16-bit integers with 4-byte ones.
  cudaError_t in_rows(void* scratch, std::size_t& bytes, std::int64_t rows) const;
};

}  // namespace cubscope
