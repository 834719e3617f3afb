#pragma once

#include <cubscope/call.hpp>
#include <cubscope/library.hpp>
#include <cubscope/report_buffer.hpp>

// How the checks inside a user's kernel tell the library. All is inlined, since a call would cost
// registers.

namespace cubscope::checked {

/// The library finds these by name in each module. As templates they exist only where they are
/// used.
template <class Unused>
__device__ ModuleState module_state;
template <class Unused>
__device__ KnownAllocations known_allocations;

struct Fault {
  BlockFault kind = BlockFault::none;
  unsigned needed = 0;
  unsigned given = 0;
};

__device__ __forceinline__ unsigned lane_in_warp() {
  unsigned lane = 0;  // NOLINT(misc-const-correctness): the next line writes it.
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__device__ __forceinline__ bool is_first_of(unsigned lanes) {
  return (lanes & ((1U << lane_in_warp()) - 1)) == 0;
}

__device__ __forceinline__ unsigned long long key_of(Collective collective, SourceLocation site,
                                                     BlockFault fault) {
  return reinterpret_cast<unsigned long long>(site.file) +
         (static_cast<unsigned long long>(site.line) << 36U) +
         (static_cast<unsigned long long>(collective) << 56U) +
         (static_cast<unsigned long long>(fault) << 61U);
}

/// Where the search for a site's slot starts. One line may have several collectives.
__device__ __forceinline__ unsigned first_slot_of(Collective collective, SourceLocation site) {
  return (site.line + (53 * static_cast<unsigned>(collective))) % ReportBuffer::slots_of_a_kind;
}

/// False for a site that has yet to be counted, or that found its first slot taken.
__device__ __forceinline__ bool is_counted(const ModuleState& state, Collective collective,
                                           SourceLocation site) {
  return state.sites[first_slot_of(collective, site)].key ==
         key_of(collective, site, BlockFault::none);
}

/// Adds to the site's balance. True for the first thread that ever comes to the site.
__device__ __forceinline__ bool count_at(ModuleState& state, Collective collective,
                                         SourceLocation site, unsigned long long weight) {
  const unsigned long long key = key_of(collective, site, BlockFault::none);
#pragma unroll 1
  for (unsigned probe = 0; probe < ReportBuffer::slots_of_a_kind; ++probe) {
    SiteCounter& slot =
        state.sites[(first_slot_of(collective, site) + probe) % ReportBuffer::slots_of_a_kind];
    const unsigned long long owner = slot.key != 0 ? slot.key : atomicCAS(&slot.key, 0, key);
    if (owner == 0 || owner == key) {
      if (weight != 0) {
        atomicAdd(&slot.balance, weight);
      }
      return owner == 0;
    }
  }
  return false;
}

__device__ __forceinline__ void fill_in(volatile BlockReport& slot, Collective collective,
                                        SourceLocation site, Fault fault, dim3 declared) {
  const bool is_shape = fault.kind == BlockFault::shape;
  slot.collective = collective;
  slot.fault = fault.kind;
  slot.line = site.line;
  slot.declared[0] = is_shape ? declared.x : fault.needed;
  slot.declared[1] = declared.y;
  slot.declared[2] = declared.z;
  slot.launched[0] = is_shape ? blockDim.x : fault.given;
  slot.launched[1] = blockDim.y;
  slot.launched[2] = blockDim.z;
#pragma unroll 1
  for (unsigned i = 0; i + 1 < BlockReport::file_bytes && site.file[i] != 0; ++i) {
    slot.file[i] = site.file[i];
  }
  __threadfence_system();
  slot.ready = 1;
}

__device__ __forceinline__ void report(ReportBuffer* box, Collective collective,
                                       SourceLocation site, Fault fault, dim3 declared) {
  // One thread acts for its warp, because each access crosses the bus.
  if (box == nullptr || (!is_first_of(__activemask()) && fault.kind != BlockFault::none)) {
    return;
  }
  const unsigned long long key = key_of(collective, site, fault.kind);
  const unsigned first_slot = fault.kind == BlockFault::none ? ReportBuffer::slots_of_a_kind : 0;
#pragma unroll 1
  for (unsigned probe = 0; probe < ReportBuffer::slots_of_a_kind; ++probe) {
    volatile BlockReport& slot =
        box->reports[first_slot +
                     ((first_slot_of(collective, site) + probe) % ReportBuffer::slots_of_a_kind)];
    unsigned long long owner = slot.key;
    if (owner == 0) {
      owner = atomicCAS(const_cast<unsigned long long*>(&slot.key), 0, key);
    }
    if (owner == 0) {
      fill_in(slot, collective, site, fault, declared);
    } else if (owner != key) {
      continue;
    }
    // A warp that went on could fault, and end the kernel before the report is whole.
#pragma unroll 1
    for (unsigned look = 0; look < 1000 && slot.ready == 0; ++look) {
    }
    const bool first_of_grid =
        (threadIdx.x | threadIdx.y | threadIdx.z | blockIdx.x | blockIdx.y | blockIdx.z) == 0;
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

}  // namespace cubscope::checked
