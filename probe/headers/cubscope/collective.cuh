#pragma once

#include <cubscope/device_reports.cuh>
#include <cubscope/iterators.cuh>
#include <cubscope/macros.cuh>
#include <cubscope/roles.cuh>
#include <type_traits>

// The checks of a block's or a warp's collective. None waits for another thread.

namespace cubscope::checked {

/// Whether all warps come is counted in these: every 64th block, and those at the end of the grid.
__device__ __forceinline__ bool is_sampled_block() {
  return (blockIdx.x + blockIdx.y + blockIdx.z) % 64 == 0 ||
         (blockIdx.x + 1 == gridDim.x && (blockIdx.y == 0 || blockIdx.y + 1 == gridDim.y));
}

__device__ __forceinline__ unsigned low_lanes(int count) {
  return count >= 32 ? ~0U : (1U << max(count, 0)) - 1;
}

/// What this lane adds to the balance. Lanes that all come together, as they mostly do, add none.
__device__ __forceinline__ unsigned long long weight_among(unsigned lanes) {
  if ((__activemask() & lanes) == lanes) {
    return 0;
  }
  const unsigned me = 1U << lane_in_warp();
  if ((lanes & me) == 0) {
    return 0;
  }
  return (lanes & (me - 1)) == 0 ? 1LL - __popc(lanes) : 1;
}

template <int x, int y, int z>
struct Block {
  static constexpr int threads = x * y * z;
  static constexpr bool is_one_row = y * z == 1;

  __device__ __forceinline__ static dim3 shape() { return dim3(x, y, z); }

  __device__ __forceinline__ static int rank() {
    return static_cast<int>(is_one_row ? threadIdx.x
                                       : (((threadIdx.z * y) + threadIdx.y) * x) + threadIdx.x);
  }

  /// A row may be shorter if it has all the threads that take part, and longer if each works alone.
  __device__ __forceinline__ static bool fits(int taking_part, bool communicates) {
    const auto row = static_cast<int>(blockDim.x);
    const bool may_differ =
        is_one_row && (row < x ? taking_part <= row : !communicates && rank() < x);
    return (row == x || may_differ) && blockDim.y == y && blockDim.z == z;
  }

  __device__ __forceinline__ static unsigned long long weight(int taking_part, bool is_sampled) {
    const bool has_whole_warps = taking_part == threads && threads % 32 == 0;
    const int first = rank() & ~31;
    unsigned long long weight =
        weight_among(has_whole_warps ? ~0U : low_lanes(taking_part - first));
    if (is_sampled && first < taking_part) {
      const int warps = (taking_part + 31) / 32;
      weight += static_cast<unsigned long long>(first == 0 ? 1 - warps : 1) << 32U;
    }
    return weight;
  }
};

template <int lanes>
struct Warp {
  static constexpr int threads = lanes;
  /// Otherwise a warp has one team, of its first lanes.
  static constexpr bool fills_warps = 32 % lanes == 0;

  __device__ __forceinline__ static dim3 shape() { return dim3(lanes); }
  __device__ __forceinline__ static int rank() { return static_cast<int>(lane_in_warp() % lanes); }
  __device__ __forceinline__ static bool fits(int /*taking_part*/, bool /*communicates*/) {
    return true;
  }
  __device__ __forceinline__ static unsigned long long weight(int taking_part, bool /*sampled*/) {
    const unsigned first = fills_warps && lanes < 32 ? lane_in_warp() / lanes * lanes : 0;
    return weight_among(low_lanes(taking_part) << first);
  }
};

/// A member of each checked collective. `communicates` is false where each thread works alone.
template <Collective collective, class Team, class Storage, bool communicates = true>
class Watch {
 public:
  __device__ __forceinline__ explicit Watch(Site site, const Storage* storage = nullptr)
      : site_(site), storage_(storage) {}

  /// Before each operation. Threads past the first `valid` need not come.
  __device__ __forceinline__ void enter(int valid = Team::threads) const {
    finish(min(valid, Team::threads), {});
  }

  /// The same for one that loads or stores `items` from `tile` on.
  template <class Iterator>
  __device__ __forceinline__ void enter([[maybe_unused]] const Iterator& tile,
                                        [[maybe_unused]] int items) const {
    if constexpr (is_contiguous<Iterator>) {
      finish(Team::threads, check_tile<Value<Iterator>>(address_of(tile), items));
    } else {
      enter();
    }
  }

 private:
  /// The modules of programs without collectives must not have the variables.
  using Unused = std::void_t<Team>;

  /// The team's first threads each try some of the allocations.
  template <class Item>
  __device__ __forceinline__ static Fault check_tile(const void* tile, int items) {
    const auto begin = reinterpret_cast<unsigned long long>(tile);
    const unsigned long long end = begin + (sizeof(Item) * max(items, 0));
    Fault fault;
#pragma unroll 1
    for (unsigned i = Team::rank(); i < KnownAllocations::size; i += Team::threads) {
      const ulonglong2 range =
          __ldg(reinterpret_cast<const ulonglong2*>(known_allocations<Unused>.ranges + i));
      if (range.x <= begin && begin < range.y && range.y < end) {
        fault = {BlockFault::long_tile, static_cast<unsigned>(items),
                 static_cast<unsigned>((range.y - begin) / sizeof(Item))};
      }
    }
    return fault;
  }

  [[nodiscard]] __device__ __forceinline__ Fault check_storage() const {
    extern __shared__ char cubscope_dynamic_shared[];
    // Storage of one byte is never touched.
    if (!communicates || sizeof(Storage) <= 1 || storage_ == nullptr) {
      return {};
    }
    if (__isLocal(storage_) != 0) {
      return {BlockFault::local_storage};
    }
    if (__isShared(storage_) == 0) {
      return {};
    }
    unsigned given = 0;  // NOLINT(misc-const-correctness): the next line writes it.
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(given));
    // Static shared memory lies before the dynamic part.
    const auto offset = static_cast<int>(__cvta_generic_to_shared(storage_) -
                                         __cvta_generic_to_shared(cubscope_dynamic_shared));
    const auto needed = static_cast<unsigned>(offset + sizeof(Storage));
    return offset >= 0 && needed > given ? Fault{BlockFault::short_storage, needed, given}
                                         : Fault{};
  }

  __device__ __forceinline__ void finish(int taking_part, Fault fault) const {
    if (const Fault storage = check_storage(); storage.kind != BlockFault::none) {
      fault = storage;
    }
    if (!Team::fits(taking_part, communicates)) {
      fault = {BlockFault::shape};
    }
    const bool is_sampled = is_sampled_block() && lane_in_warp() == 0;
    const unsigned long long weight = communicates ? Team::weight(taking_part, is_sampled) : 0;
    if (__builtin_expect(fault.kind != BlockFault::none || weight != 0 || is_sampled, 0)) {
      ModuleState& state = module_state<Unused>;
      // A block of another shape cannot balance.
      const bool is_new =
          fault.kind != BlockFault::shape && count_at(state, collective, site_, weight);
      if (is_new || fault.kind != BlockFault::none) {
        report(state.reports, collective, site_, fault, Team::shape());
      }
    }
  }

  Site site_;
  const Storage* storage_;
};

}  // namespace cubscope::checked

/// The start of a checked collective's class, which derives from CUB's as `Base`. The last
/// arguments continue the parameters of `Watch`.
#define CUBSCOPE_WATCHED(Class, collective, Team, ...)                                            \
  ::cubscope::checked::Watch<::cubscope::checked::Collective::collective,                         \
                             ::cubscope::checked::CUBSCOPE_LIST Team, typename Base::TempStorage, \
                             __VA_ARGS__>                                                         \
      watch_;                                                                                     \
                                                                                                  \
 public:                                                                                          \
  __device__ __forceinline__ Class(typename Base::TempStorage& storage, CUBSCOPE_SITE)            \
      : Base(storage), watch_(site, &storage) {}

/// The same for one that can also declare its own storage.
#define CUBSCOPE_WATCHED_WITH_STORAGE(Class, ...) \
  CUBSCOPE_WATCHED(Class, __VA_ARGS__)            \
  __device__ __forceinline__ Class(CUBSCOPE_SITE) : watch_(site) {}

/// One operation, with CUB's own signature, so that it hides that one alone. `head` makes it a
/// template, and the last arguments are those of `Watch::enter`.
#define CUBSCOPE_OPERATION(head, Result, Name, parameters, arguments, ...) \
  CUBSCOPE_LIST head __device__ __forceinline__ Result Name parameters {   \
    watch_.enter(__VA_ARGS__);                                             \
    return Base::Name arguments;                                           \
  }

/// For operations that take nothing but arrays.
#define CUBSCOPE_ARRAY_OPERATION(Name)                                            \
  CUBSCOPE_OPERATION((template <class... Explicit, class... Arrays>), void, Name, \
                     (Arrays & ... arrays), (arrays...), )

#define CUBSCOPE_LOADS(tile_items)                                                               \
  using Base::Load;                                                                              \
  CUBSCOPE_OPERATION((template <class Iterator>), void, Load, (Iterator tile, T(&items)[Items]), \
                     (tile, items), tile, tile_items)                                            \
  CUBSCOPE_OPERATION((template <class Iterator>), void, Load,                                    \
                     (Iterator tile, T(&items)[Items], int valid), (tile, items, valid), tile,   \
                     ::min(valid, tile_items))                                                   \
  CUBSCOPE_OPERATION((template <class Iterator, class DefaultT>), void, Load,                    \
                     (Iterator tile, T(&items)[Items], int valid, DefaultT filler),              \
                     (tile, items, valid, filler), tile, ::min(valid, tile_items))

#define CUBSCOPE_STORES(tile_items)                                                               \
  using Base::Store;                                                                              \
  CUBSCOPE_OPERATION((template <class Iterator>), void, Store, (Iterator tile, T(&items)[Items]), \
                     (tile, items), tile, tile_items)                                             \
  CUBSCOPE_OPERATION((template <class Iterator>), void, Store,                                    \
                     (Iterator tile, T(&items)[Items], int valid), (tile, items, valid), tile,    \
                     ::min(valid, tile_items))

#define CUBSCOPE_MERGE_SORTS(Name)                                                                 \
  using Base::Name;                                                                                \
  CUBSCOPE_OPERATION((template <class Op>), void, Name, (KeyT(&keys)[Items], Op op), (keys, op), ) \
  CUBSCOPE_OPERATION((template <class Op>), void, Name,                                            \
                     (KeyT(&keys)[Items], Op op, int valid, KeyT filler),                          \
                     (keys, op, valid, filler), )                                                  \
  CUBSCOPE_OPERATION((template <class Op>), void, Name,                                            \
                     (KeyT(&keys)[Items], ValueT(&values)[Items], Op op), (keys, values, op), )    \
  template <class Op, bool IsLastTile = true>                                                      \
  __device__ __forceinline__ void Name(KeyT(&keys)[Items], ValueT(&values)[Items], Op op,          \
                                       int valid, KeyT filler) {                                   \
    watch_.enter();                                                                                \
    Base::template Name<Op, IsLastTile>(keys, values, op, valid, filler);                          \
  }
