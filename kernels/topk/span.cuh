#pragma once

#include <cstdint>

#include "batch.cuh"
#include "plan.hpp"

namespace cubscope::topk {

/// This block's keys, where the whole GPU reads the rows.
template <class Bits>
struct Span {
  std::uint32_t row;
  std::uint32_t first_key;
  Source<Bits> source;

  template <class Index>
  __device__ Span(const Batch<Bits, Index>& batch, const Plan& plan)
      : row(blockIdx.x / plan.spans),
        first_key((blockIdx.x % plan.spans) << plan.span_log2),
        source{batch.row(row).keys + first_key, min(batch.n - first_key, 1U << plan.span_log2),
               batch.ranking} {}
};

}  // namespace cubscope::topk
