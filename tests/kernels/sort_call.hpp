#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/key_type.hpp"
#include "tests/kernels/builds.hpp"

// Calls of the sorts with their types as values, so that the tests need no nvcc.

namespace cubscope {

struct SortTypes {
  KeyType key;
  std::size_t value_bytes;  ///< 0 for none.
};

/// Those that are compiled. A signed key shares the kernels of the unsigned. No code for an older
/// GPU depends on the types, so those builds have only the first few.
inline std::span<const SortTypes> sort_types() {
  static constexpr auto all = std::to_array<SortTypes>({{KeyType::u32, 0},
                                                        {KeyType::u32, 4},
                                                        {KeyType::i32, 0},
                                                        {KeyType::i32, 4},
                                                        {KeyType::f16, 1},
                                                        {KeyType::i64, 0},
                                                        {KeyType::f32, 0},
                                                        {KeyType::f32, 8},
                                                        {KeyType::i16, 0},
                                                        {KeyType::bf16, 0},
                                                        {KeyType::f64, 24},
                                                        {KeyType::i8, 0},
                                                        {KeyType::u8, 132}});
  const bool has_all = in_chosen_build([](Build build) { return build == Build::native; });
  return {all.data(), has_all ? all.size() : 6};
}

struct SortCall {
  SortTypes types;
  std::int64_t n = 0;
  bool descending = false;
  void* keys_in = nullptr;
  void* keys_out = nullptr;
  void* values_in = nullptr;
  void* values_out = nullptr;
  cudaStream_t stream = nullptr;
  /// Keys without values go to `SortPairs`, with null pointers to `cub::NullType`.
  bool has_null_values = false;

  cudaError_t whole(void* scratch, std::size_t& bytes) const;

  struct Segments {
    std::int64_t count;
    const std::int64_t* begins;
    const std::int64_t* ends;
    /// Through `cub::DoubleBuffer`s of the inputs and outputs. The inputs must stay current.
    bool double_buffered = false;
  };
  cudaError_t in_segments(void* scratch, std::size_t& bytes, Segments segments) const;

  /// Of f32 keys with 8-byte indices, or of 16-bit integers with 4-byte ones.
  cudaError_t in_rows(void* scratch, std::size_t& bytes, std::int64_t rows) const;
};

template <Build build>
struct SortsAsBuilt {
  static cudaError_t whole(const SortCall& call, void* scratch, std::size_t& bytes);
  static cudaError_t in_segments(const SortCall& call, void* scratch, std::size_t& bytes,
                                 SortCall::Segments segments);
  static cudaError_t in_rows(const SortCall& call, void* scratch, std::size_t& bytes,
                             std::int64_t rows);
  /// The addresses of two calls' host code.
  static std::array<const void*, 2> entries();
};

inline cudaError_t SortCall::whole(void* scratch, std::size_t& bytes) const {
  return in_chosen_build([&](auto build) {
    return SortsAsBuilt<decltype(build)::value>::whole(*this, scratch, bytes);
  });
}

inline cudaError_t SortCall::in_segments(void* scratch, std::size_t& bytes,
                                         Segments segments) const {
  return in_chosen_build([&](auto build) {
    return SortsAsBuilt<decltype(build)::value>::in_segments(*this, scratch, bytes, segments);
  });
}

inline cudaError_t SortCall::in_rows(void* scratch, std::size_t& bytes, std::int64_t rows) const {
  return in_chosen_build([&](auto build) {
    return SortsAsBuilt<decltype(build)::value>::in_rows(*this, scratch, bytes, rows);
  });
}

}  // namespace cubscope
