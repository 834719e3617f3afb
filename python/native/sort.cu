#include "kernels/device_segmented_sort.cuh"
#include "kernels/device_sort.cuh"
#include "python/native/calls.h"
#include "python/native/key_types.cuh"
#include "python/native/nans.cuh"

// Whole arrays and rows, which share most of their kernels.

namespace cubscope::native {
namespace {

template <class Key>
cudaError_t sort_keys(void* scratch, std::size_t& bytes, unsigned flags, const Key* in, Key* out,
                      std::int64_t n, cudaStream_t stream) {
  return has(flags, cubscope_descending)
             ? DeviceSort::SortKeysDescending(scratch, bytes, in, out, n, stream)
             : DeviceSort::SortKeys(scratch, bytes, in, out, n, stream);
}

template <class Key>
cudaError_t sort_rows(void* scratch, std::size_t& bytes, unsigned flags, const Key* in, Key* out,
                      std::int64_t* indices, std::int64_t rows, std::int64_t n,
                      cudaStream_t stream) {
  namespace sort = kernels::sort;
  const bool descending = has(flags, cubscope_descending);
  if (has(flags, cubscope_with_values)) {
    const auto call = descending ? DeviceSegmentedSort::SortRowsDescending<Key, std::int64_t>
                                 : DeviceSegmentedSort::SortRows<Key, std::int64_t>;
    return call(scratch, bytes, in, out, indices, rows, n, stream);
  }
  if (rows == 1) {
    return sort_keys(scratch, bytes, flags, in, out, n, stream);
  }
  if (rows < 0 || rows > INT32_MAX || n < 0 || n > std::int64_t{UINT32_MAX} ||
      rows * n > sort::max_items) {
    return cudaErrorInvalidValue;
  }
  return sort::sort_equal_rows(
      {scratch, bytes},
      sort::arrays_of(sort::Buffers<Key>{in, out}, sort::Buffers<sort::NoValues>{}, descending),
      static_cast<std::size_t>(rows), static_cast<std::size_t>(n), stream);
}

}  // namespace
}  // namespace cubscope::native

cudaError_t cubscope_sort(void* scratch, size_t* bytes, int type, unsigned flags,
                          const void* keys_in, void* keys_out, const uint32_t* values_in,
                          uint32_t* values_out, int64_t n, cudaStream_t stream) {
  using namespace cubscope;
  size_t& size = *bytes;
  return native::visit_key(type, [&]<class Key>(Key) {
    const auto* const in = static_cast<const Key*>(keys_in);
    auto* const out = static_cast<Key*>(keys_out);
    if (!native::has(flags, cubscope_with_values)) {
      return native::sort_keys(scratch, size, flags, in, out, n, stream);
    }
    if constexpr (sizeof(Key) > 1 && !is_short_float(key_type_of<Key>())) {
      const auto call = native::has(flags, cubscope_descending)
                            ? DeviceSort::SortPairsDescending<Key, uint32_t>
                            : DeviceSort::SortPairs<Key, uint32_t>;
      return call(scratch, size, in, out, values_in, values_out, n, stream);
    } else {
      return cudaErrorNotSupported;
    }
  });
}

cudaError_t cubscope_sort_rows(void* scratch, size_t* bytes, int type, unsigned flags,
                               const void* keys_in, void* keys_out, int64_t* indices, int64_t rows,
                               int64_t n, cudaStream_t stream) {
  using namespace cubscope;
  using native::has;
  size_t& size = *bytes;
  return native::visit_key(type, [&]<class Key>(Key) {
    const cudaError_t status =
        native::sort_rows(scratch, size, flags, static_cast<const Key*>(keys_in),
                          static_cast<Key*>(keys_out), indices, rows, n, stream);
    if constexpr (kernels::is_float_key<Key>) {
      using Bits = kernels::BitsOf<Key>;
      if (status == cudaSuccess && scratch != nullptr && rows != 0 && n > 1 &&
          has(flags, cubscope_nans_first | cubscope_nans_last)) {
        return native::gather_nans<Bits>(
            {static_cast<const Bits*>(keys_in),
             static_cast<Bits*>(keys_out),
             has(flags, cubscope_with_values) ? indices : nullptr,
             static_cast<size_t>(rows),
             static_cast<size_t>(n),
             {kernels::losing_number<Key>(false), has(flags, cubscope_descending),
              has(flags, cubscope_nans_first)}},
            stream);
      }
    }
    return status;
  });
}

cudaError_t cubscope_probe_device() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, cubscope::native::gather_nans_kernel<32, uint32_t>);
}
