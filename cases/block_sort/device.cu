#include <cub/device/device_segmented_radix_sort.cuh>

#include "cases/block_sort/problem.hpp"
#include "cases/even_offsets.cuh"

namespace cubscope::block_sort_device {
namespace {

void run(BlockSortProblem& problem, Trial& trial) {
  using Key = BlockSortProblem::Key;
  const auto offsets = even_offsets(problem.tile_size);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedRadixSort::SortKeys(
        scratch, bytes, problem.keys_in.as<const Key>(), problem.keys_out.as<Key>(),
        static_cast<int>(problem.keys_in.size), static_cast<int>(problem.tiles), offsets,
        offsets + 1, 0, bit_width(problem.keys_in.type), trial.stream());
  });
}

const RegisterVariant<BlockSortProblem> variant({.name = "device",
                                                 .api = "cub::DeviceSegmentedRadixSort"},
                                                run);

}  // namespace
}  // namespace cubscope::block_sort_device
