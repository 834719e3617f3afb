#pragma once

#include <cubscope/call.hpp>
#include <cubscope/library.hpp>
#include <cubscope/report_buffer.hpp>
#include <type_traits>

// Checks that run inside the user's kernel. All is inlined, since a call would cost registers.

namespace cubscope::checked {

/// The library finds this by name in each module, and sets it before the first launch. As a
/// template it exists only in modules that have a check.
template <class Unused>
__device__ ReportBuffer* report_buffer;

/// The sites whose use this module has reported. It spares the later blocks a look across the bus.
template <class Unused>
__device__ unsigned long long sites_in_use[ReportBuffer::slots_of_a_kind];

template <BlockPrimitive primitive>
using Instantiate = std::conditional_t<sizeof(primitive) != 0, void, int>;

template <BlockPrimitive primitive>
__device__ __forceinline__ unsigned long long key_of(Site site, BlockFault fault) {
  return reinterpret_cast<unsigned long long>(site.file) +
         (static_cast<unsigned long long>(site.line) << 40U) +
         (static_cast<unsigned long long>(primitive) << 58U) +
         (static_cast<unsigned long long>(fault) << 62U);
}

/// True for one thread of one block, once for each site.
template <BlockPrimitive primitive>
__device__ __forceinline__ bool is_first_use(Site site) {
  const unsigned long long key = key_of<primitive>(site, BlockFault::none);
  const unsigned probes = (threadIdx.x | threadIdx.y | threadIdx.z) == 0 ? 16 : 0;
#pragma unroll 1
  for (unsigned probe = 0; probe < probes; ++probe) {
    unsigned long long& slot =
        sites_in_use<Instantiate<primitive>>[(site.line + probe) % ReportBuffer::slots_of_a_kind];
    const unsigned long long owner = slot != 0 ? slot : atomicCAS(&slot, 0, key);
    if (owner == 0 || owner == key) {
      return owner == 0;
    }
  }
  return false;
}

template <BlockPrimitive primitive>
__device__ __forceinline__ void report(Site site, BlockFault fault, dim3 declared, dim3 launched) {
  // NOLINTNEXTLINE(misc-const-correctness): it is written through casts.
  ReportBuffer* const box = report_buffer<Instantiate<primitive>>;
  const unsigned thread = (((threadIdx.z * blockDim.y) + threadIdx.y) * blockDim.x) + threadIdx.x;
  // One thread acts for its warp, because each access crosses the bus.
  if (box == nullptr || thread % 32 != 0) {
    return;
  }
  const unsigned long long key = key_of<primitive>(site, fault);
  const unsigned first_slot = fault == BlockFault::none ? ReportBuffer::slots_of_a_kind : 0;
#pragma unroll 1
  for (unsigned probe = 0; probe < ReportBuffer::slots_of_a_kind; ++probe) {
    volatile BlockReport& slot =
        box->reports[first_slot + ((site.line + probe) % ReportBuffer::slots_of_a_kind)];
    unsigned long long owner = slot.key;
    if (owner == 0) {
      owner = atomicCAS(const_cast<unsigned long long*>(&slot.key), 0, key);
    }
    if (owner == 0) {
      slot.primitive = primitive;
      slot.fault = fault;
      slot.line = site.line;
      slot.declared[0] = declared.x;
      slot.declared[1] = declared.y;
      slot.declared[2] = declared.z;
      slot.launched[0] = launched.x;
      slot.launched[1] = launched.y;
      slot.launched[2] = launched.z;
#pragma unroll 1
      for (unsigned i = 0; i + 1 < BlockReport::file_bytes && site.file[i] != 0; ++i) {
        slot.file[i] = site.file[i];
      }
      __threadfence_system();
      slot.ready = 1;
    } else if (owner != key) {
      continue;
    }
    // A warp that went on could fault, and end the kernel before the report is whole.
#pragma unroll 1
    for (unsigned look = 0; look < 1000 && slot.ready == 0; ++look) {
    }
    const bool first_of_grid = (thread | blockIdx.x | blockIdx.y | blockIdx.z) == 0;
    if (first_of_grid) {
      atomicAdd(const_cast<unsigned*>(&slot.count), 1);
    }
    if (first_of_grid || owner == 0) {
      __threadfence_system();
      *static_cast<volatile unsigned*>(&box->has_news) = 1;
      __threadfence_system();
    }
    return;
  }
}

template <BlockPrimitive primitive, unsigned x, unsigned y, unsigned z>
__device__ __forceinline__ void check_shape(Site site, bool may_differ = false) {
  const bool is_wrong = !may_differ && (blockDim.x != x || blockDim.y != y || blockDim.z != z);
  if (is_wrong || is_first_use<primitive>(site)) {
    report<primitive>(site, is_wrong ? BlockFault::shape : BlockFault::none, dim3(x, y, z),
                      blockDim);
  }
}

template <BlockPrimitive primitive, class Storage>
__device__ __forceinline__ void check_storage(const Storage& storage, Site site) {
  extern __shared__ char cubscope_dynamic_shared[];
  if (__isLocal(&storage) != 0) {
    report<primitive>(site, BlockFault::local_storage, dim3(), dim3());
  } else if (__isShared(&storage) != 0) {
    unsigned given = 0;  // NOLINT(misc-const-correctness): the next line writes it.
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(given));
    // Static shared memory lies before the dynamic part.
    const auto offset = static_cast<int>(__cvta_generic_to_shared(&storage) -
                                         __cvta_generic_to_shared(cubscope_dynamic_shared));
    const auto needed = static_cast<unsigned>(offset + sizeof(Storage));
    if (offset >= 0 && needed > given) {
      report<primitive>(site, BlockFault::short_storage, dim3(needed), dim3(given));
    }
  }
}

}  // namespace cubscope::checked
