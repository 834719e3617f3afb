#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "batch.cuh"
#include "plan.hpp"

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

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
        source(part_of(batch.row(row), plan)) {}

 private:
  [[nodiscard]] __device__ Source<Bits> part_of(const Source<Bits>& whole, const Plan& plan) const {
    const std::uint32_t rest = max(whole.size, first_key) - first_key;
    return {whole.keys + first_key, min(rest, 1U << plan.span_log2), whole.ranking};
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
