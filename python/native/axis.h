#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

/* A sort or a top-k along one axis of an array: the calls of calls.h, on rows that may be
 * interleaved. Python pays for each argument, so those that stay the same are kept together. */

struct CubscopeAxisCall {
  int type;
  unsigned flags;
  int64_t rows;
  int64_t n;
  int64_t k;          /* 0 for a sort. */
  int64_t row_stride; /* n, but for a top-k with a `step_in` of 1. */
  /* From one item of a row to the next. So many rows are interleaved, and they divide `rows`. */
  int64_t step_in;
  int64_t step_out;
  size_t scratch_bytes;         /* May be 0. */
  size_t scratch_bytes_of_rows; /* The part of that for the call of calls.h. */
};

#ifdef __cplusplus
extern "C" {
#endif

/* Sets the sizes of scratch, for the current device. */
cudaError_t cubscope_prepare(struct CubscopeAxisCall* call);

cudaError_t cubscope_launch(const struct CubscopeAxisCall* call, void* scratch, const void* keys,
                            void* values, int64_t* indices, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
