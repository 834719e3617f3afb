#include "kernels/device_segmented_sort.cuh"
#include "python/native/calls.h"
#include "python/native/key_types.cuh"

cudaError_t cubscope_sort_segments(void* scratch, size_t* bytes, int type, unsigned flags,
                                   const void* keys_in, void* keys_out, const uint32_t* values_in,
                                   uint32_t* values_out, int64_t n, int64_t segments,
                                   const int* offsets, cudaStream_t stream) {
  using namespace cubscope;
  using Sort = DeviceSegmentedSort;
  const bool descending = native::has(flags, cubscope_descending);
  size_t& size = *bytes;
  return native::visit_key(type, [&]<class Key>(Key) {
    if constexpr (sizeof(Key) > 1 && !std::is_same_v<Key, double>) {
      const auto* const in = static_cast<const Key*>(keys_in);
      auto* const out = static_cast<Key*>(keys_out);
      const int* const ends = offsets + 1;
      if (native::has(flags, cubscope_with_values)) {
        return descending ? Sort::SortPairsDescending(scratch, size, in, out, values_in, values_out,
                                                      n, segments, offsets, ends, stream)
                          : Sort::SortPairs(scratch, size, in, out, values_in, values_out, n,
                                            segments, offsets, ends, stream);
      }
      return descending
                 ? Sort::SortKeysDescending(scratch, size, in, out, n, segments, offsets, ends,
                                            stream)
                 : Sort::SortKeys(scratch, size, in, out, n, segments, offsets, ends, stream);
    } else {
      return cudaErrorNotSupported;
    }
  });
}
