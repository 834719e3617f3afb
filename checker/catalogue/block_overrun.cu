#include <array>
#include <cub/block/block_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"
#include "gpu/guard_pages.hpp"
#include "validators/neighbours.hpp"
#include "validators/order.hpp"

namespace cubscope::misuse::block_overrun {
namespace {

// A holds 2 segments of 6 tiles, and a block sorts each tile. B has nothing to do with it.
constexpr int threads = 256;
constexpr int items = 8;
constexpr int tile = threads * items;
constexpr int tiles = 6;
constexpr int segments = 2;
constexpr int size = segments * tiles * tile;

struct Slips {
  bool block_for_thread = false;
  bool wrong_dimension = false;
  bool no_item_offset = false;
};

constexpr Slips within_the_tile{.block_for_thread = true, .no_item_offset = true};
constexpr Slips all_three{true, true, true};

__device__ unsigned index_of(int item, Slips slips) {
  const unsigned segment = slips.wrong_dimension ? blockIdx.x : blockIdx.y;
  const unsigned thread = slips.block_for_thread ? blockIdx.x : threadIdx.x;
  return (((segment * tiles) + blockIdx.x) * tile) + (thread * items) +
         (slips.no_item_offset ? 0 : item);
}

__global__ void sort_tiles(int* a, Slips in_loads, Slips in_stores) {
  using Sort = cub::BlockRadixSort<int, threads, items>;
  __shared__ Sort::TempStorage storage;
  int keys[items];
  for (int item = 0; item < items; ++item) {
    keys[item] = a[index_of(item, in_loads)];
  }
  Sort(storage).Sort(keys);
  for (int item = 0; item < items; ++item) {
    a[index_of(item, in_stores)] = keys[item];
  }
}

void fill(Fixture& fixture, Array array) {
  const int* keys =
      fixture.upload<int>("keys", array.size, [](std::size_t i) { return mix(i) % 1'000'000; });
  Fixture::executor().copy(array.data, keys, array.bytes());
}

void launch(Array a, Slips in_loads, Slips in_stores) {
  sort_tiles<<<dim3(tiles, segments), threads>>>(a.as<int>(), in_loads, in_stores);
  check_launch("launching the sort");
  Fixture::wait();
}

void sort_beside_b(Fixture& fixture, Slips in_loads, Slips in_stores) {
  Neighbours arrays(Fixture::executor(), {{"A", KeyType::i32, nullptr, size},
                                          {"B", KeyType::i32, nullptr, std::size_t{3} * size}});
  fill(fixture, arrays[0]);
  fill(fixture, arrays[1]);
  arrays.remember();
  launch(arrays[0], in_loads, in_stores);
  fixture.observe(arrays.check_only_changed(0));
  fixture.observe(check_order(Fixture::executor(), arrays[0], {.segment_length = tile}));
}

void look_for_overrun(Fixture& fixture, std::size_t row, std::size_t column) {
  constexpr Slips dimension{.wrong_dimension = true};
  constexpr std::array in_loads{Slips{.block_for_thread = true}, Slips{.no_item_offset = true},
                                dimension, dimension};
  const Slips loads = in_loads.at(row);
  const Slips stores = row + 1 == in_loads.size() ? Slips{} : loads;
  bool seen = false;
  if (column == 0) {
    sort_beside_b(fixture, loads, stores);
    seen = !fixture.symptoms().empty() && fixture.symptoms().front().rule == Rule::out_of_bounds;
  } else if (column == 1) {
    // Zones wide enough that the kernel stays within the allocation.
    const GuardedBuffer a(Fixture::executor(), "A", KeyType::i32, size, std::size_t{1} << 20);
    fill(fixture, a.array());
    launch(a.array(), loads, stores);
    fixture.observe(a.check_guards());
    seen = !fixture.symptoms().empty();
  } else {
    const GuardPages a("A", KeyType::i32, size);
    fill(fixture, a.array());
    launch(a.array(), loads, stores);
  }
  fixture.remark(seen ? "A overrun" : "no overrun seen");
}

const Entry entry({
    .name = "block-sort-overrun",
    .rule = Rule::out_of_bounds,
    .symptom = "A block sort of array A changes array B, which the kernel was never given.",
    .cause = "The index uses blockIdx.x for threadIdx.x, and has no offset for the item. In the "
             "stores it also takes its segment from the wrong dimension of the grid, and runs past "
             "A into the next allocation, so nothing faults.",
    .fix = "Index by ((blockIdx.y * tiles + blockIdx.x) * threads + threadIdx.x) * items + item, "
           "or let BlockLoad and BlockStore do it.",
    .wrong = [](Fixture& fixture) { sort_beside_b(fixture, within_the_tile, all_three); },
    .fixed = [](Fixture& fixture) { sort_beside_b(fixture, {}, {}); },
    .investigation =
        Investigation{
            .title =
                "Each slip alone, with A beside B, between guard zones, and between guard pages.",
            .rows = {"blockIdx for threadIdx", "no item offset", "wrong grid dimension",
                     "the same, in loads only"},
            .columns = {"beside B", "guard zones", "guard pages"},
            .explanation = "Only the wrong grid dimension leaves A; the other slips spoil the sort "
                           "within it. A neighbour or a guard zone shows writes "
                           "that land in it, and says where. Guard pages leave the addresses "
                           "around A unmapped, so reads and far writes fault too.",
        },
    .variation = look_for_overrun,
});

}  // namespace
}  // namespace cubscope::misuse::block_overrun
