#include "gpu/guard_pages.hpp"

#include <algorithm>

#include "gpu/driver_api.hpp"

namespace cubscope {
namespace {

constexpr std::size_t unmapped_bytes = std::size_t{64} << 30;

/// Calls `release` when it goes. That fails only once the context is lost.
template <class Release>
std::shared_ptr<void> on_release(Release release) {
  return {nullptr, [release](void* /*nothing*/) { static_cast<void>(release()); }};
}

}  // namespace

GuardPages::GuardPages(const char* name, KeyType type, std::size_t size, Exact exact)
    : array_{name, type, nullptr, size} {
  CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE}};
  check_cuda(cudaGetDevice(&properties.location.id), "asking for the device");
  // The driver's functions need the context that this makes current.
  check_cuda(cudaSetDevice(properties.location.id), "selecting the GPU");
  std::size_t page = 0;
  check_driver(CUBSCOPE_DRIVER(cuMemGetAllocationGranularity)(&page, &properties,
                                                              CU_MEM_ALLOC_GRANULARITY_MINIMUM),
               "asking for the page size");
  const std::size_t mapped = std::max<std::size_t>((array_.bytes() + page - 1) / page, 1) * page;
  const std::size_t reserved = mapped + (2 * unmapped_bytes);

  CUdeviceptr base = 0;
  check_driver(CUBSCOPE_DRIVER(cuMemAddressReserve)(&base, reserved, 0, 0, 0),
               "reserving addresses");
  addresses_ = on_release([=] { return CUBSCOPE_DRIVER(cuMemAddressFree)(base, reserved); });
  CUmemGenericAllocationHandle memory = 0;
  const CUresult created = CUBSCOPE_DRIVER(cuMemCreate)(&memory, mapped, &properties, 0);
  if (created == CUDA_ERROR_OUT_OF_MEMORY) {
    throw OutOfMemory(mapped);
  }
  check_driver(created, "allocating pages");
  memory_ = on_release([=] { return CUBSCOPE_DRIVER(cuMemRelease)(memory); });
  const CUdeviceptr begin = base + unmapped_bytes;
  check_driver(CUBSCOPE_DRIVER(cuMemMap)(begin, mapped, 0, memory, 0), "mapping pages");
  mapping_ = on_release([=] {
    // Unlike cudaFree, unmapping does not wait for kernels that still use the memory.
    check_release(cudaDeviceSynchronize());
    return CUBSCOPE_DRIVER(cuMemUnmap)(begin, mapped);
  });
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check_driver(CUBSCOPE_DRIVER(cuMemSetAccess)(begin, mapped, &access, 1), "opening pages");

  const CUdeviceptr first = exact == Exact::start ? begin : begin + mapped - array_.bytes();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver passes addresses as integers.
  array_.data = reinterpret_cast<void*>(first);
}

}  // namespace cubscope
