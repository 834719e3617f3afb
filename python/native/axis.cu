#include "kernels/common/keys.cuh"
#include "kernels/common/scratch.hpp"
#include "python/native/axis.h"
#include "python/native/calls.h"
#include "python/native/key_types.cuh"
#include "python/native/transpose.cuh"

// Interleaved rows are transposed into scratch, and their results back out of it.

namespace cubscope::native {
namespace {

using kernels::Scratch;

/// What is asked for if neither the transposes nor the call on rows take any scratch. An allocation
/// would add a tenth to the host's time.
constexpr std::size_t only_padding = 2 * Scratch::alignment;

cudaError_t call_on_rows(const CubscopeAxisCall& call, void* scratch, std::size_t& bytes,
                         const void* keys, void* values, std::int64_t* indices,
                         cudaStream_t stream) {
  return call.k == 0 ? cubscope_sort_rows(scratch, &bytes, call.type, call.flags, keys, values,
                                          indices, call.rows, call.n, stream)
                     : cubscope_topk(scratch, &bytes, call.type, call.flags, keys, values, indices,
                                     call.rows, call.n, call.k, call.row_stride, stream);
}

template <class Bits>
class AxisCall {
 public:
  AxisCall(const CubscopeAxisCall& call, Scratch& scratch)
      : call_(call),
        rows_(static_cast<std::size_t>(call.rows)),
        n_(static_cast<std::size_t>(call.n)),
        results_(call.k == 0 ? n_ : static_cast<std::size_t>(call.k)),
        step_in_(n_ == 1 ? 1 : static_cast<std::size_t>(call.step_in)),
        step_out_(results_ == 1 ? 1 : static_cast<std::size_t>(call.step_out)) {
    if (step_in_ != 1) {
      keys_ = scratch.take<Bits>(rows_ * n_);
    }
    if (step_out_ != 1) {
      values_ = scratch.take<Bits>(rows_ * results_);
      if (call.k != 0 || has(call.flags, cubscope_with_values)) {
        indices_ = scratch.take<std::int64_t>(rows_ * results_);
      }
    }
    for_rows_ = scratch.take<char>(call.scratch_bytes_of_rows);
  }

  cudaError_t operator()(const Bits* keys, Bits* values, std::int64_t* indices,
                         cudaStream_t stream) const {
    cudaError_t status = cudaSuccess;
    if (step_in_ != 1) {
      status =
          transpose<Bits>(Matrices::of(rows_ / step_in_, n_, step_in_), {keys, keys_}, {}, stream);
    }
    std::size_t bytes = call_.scratch_bytes_of_rows;
    if (status == cudaSuccess) {
      status = call_on_rows(call_, for_rows_, bytes, step_in_ == 1 ? keys : keys_,
                            step_out_ == 1 ? values : values_, step_out_ == 1 ? indices : indices_,
                            stream);
    }
    return status != cudaSuccess || step_out_ == 1
               ? status
               : transpose<Bits>(Matrices::of(rows_ / step_out_, step_out_, results_),
                                 {values_, values}, {indices_, indices}, stream);
  }

 private:
  const CubscopeAxisCall& call_;
  std::size_t rows_;
  std::size_t n_;
  std::size_t results_;
  std::size_t step_in_;
  std::size_t step_out_;
  Bits* keys_ = nullptr;
  Bits* values_ = nullptr;
  std::int64_t* indices_ = nullptr;
  void* for_rows_;
};

}  // namespace
}  // namespace cubscope::native

cudaError_t cubscope_prepare(CubscopeAxisCall* call) {
  using namespace cubscope;
  using kernels::Scratch;
  const cudaError_t status = native::call_on_rows(*call, nullptr, call->scratch_bytes_of_rows,
                                                  nullptr, nullptr, nullptr, nullptr);
  return status != cudaSuccess ? status : native::visit_key(call->type, [&]<class Key>(Key) {
    Scratch scratch(nullptr, call->scratch_bytes);
    const native::AxisCall<kernels::BitsOf<Key>> takes_its_parts(*call, scratch);
    const cudaError_t sized = scratch.then([] { return cudaSuccess; });
    call->scratch_bytes = call->scratch_bytes == native::only_padding ? 0 : call->scratch_bytes;
    return sized;
  });
}

cudaError_t cubscope_launch(const CubscopeAxisCall* call, void* scratch, const void* keys,
                            void* values, int64_t* indices, cudaStream_t stream) {
  using namespace cubscope;
  using kernels::Scratch;
  // A null pointer would ask for the size.
  char never_used[native::only_padding];
  size_t bytes = call->scratch_bytes;
  Scratch parts(bytes == 0 ? never_used : scratch, bytes);
  return native::visit_key(call->type, [&]<class Key>(Key) {
    using Bits = kernels::BitsOf<Key>;
    return native::AxisCall<Bits>(*call, parts)(static_cast<const Bits*>(keys),
                                                static_cast<Bits*>(values), indices, stream);
  });
}
