#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

/* The kernels with their types as values, compiled once for the Python package and the harness.
 *
 * `type` is a `cubscope::KeyType`, and `flags` a sum of those below. Each call has the two phases
 * and the contract of the class that it names. A type or a flag that a call is not compiled for
 * gives `cudaErrorNotSupported`. */

static const unsigned cubscope_descending = 1; /* For a top-k, the largest. */
static const unsigned cubscope_with_values = 2;
/* All NaNs of a row come together in the order of the input, and not apart by their signs. */
static const unsigned cubscope_nans_first = 4;
static const unsigned cubscope_nans_last = 8;
static const unsigned cubscope_best_first = 16;
/* A top-k has 64-bit indices in place of 32, and selects in `FloatOrder::torch`. */
static const unsigned cubscope_wide_indices = 32;
/* With those two, its results are in a radix sort's order, where a NaN's sign counts. */
static const unsigned cubscope_radix_order = 64;

#ifdef __cplusplus
extern "C" {
#endif

/* `DeviceSort`, with values for keys of 32 and 64 bits and for 16-bit integers. */
cudaError_t cubscope_sort(void* scratch, size_t* bytes, int type, unsigned flags,
                          const void* keys_in, void* keys_out, const uint32_t* values_in,
                          uint32_t* values_out, int64_t n, cudaStream_t stream);

/* `DeviceSegmentedSort`, for keys of 16 bits or more but f64, and `segments + 1` offsets. */
cudaError_t cubscope_sort_segments(void* scratch, size_t* bytes, int type, unsigned flags,
                                   const void* keys_in, void* keys_out, const uint32_t* values_in,
                                   uint32_t* values_out, int64_t n, int64_t segments,
                                   const int* offsets, cudaStream_t stream);

/* `DeviceSegmentedSort::SortRows`, whose values are the indices. */
cudaError_t cubscope_sort_rows(void* scratch, size_t* bytes, int type, unsigned flags,
                               const void* keys_in, void* keys_out, int64_t* indices, int64_t rows,
                               int64_t n, cudaStream_t stream);

/* `DeviceTopK`. */
cudaError_t cubscope_topk(void* scratch, size_t* bytes, int type, unsigned flags, const void* keys,
                          void* values, void* indices, int64_t rows, int64_t n, int64_t k,
                          int64_t row_stride, cudaStream_t stream);

/* Whether such a call is faster than PyTorch's own, the host's time included. `k` is 0 for a sort,
 * and `flags` are PyTorch's. Rows that are `strided` are copied first. */
int cubscope_outruns_torch(int type, unsigned flags, int64_t rows, int64_t n, int64_t k,
                           int strided);

/* Whether the driver and the current device can run these kernels. */
cudaError_t cubscope_probe_device(void);

const char* cubscope_error_text(cudaError_t status);

#ifdef __cplusplus
}
#endif
