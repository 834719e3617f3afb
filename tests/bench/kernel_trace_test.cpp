#include "bench/timing/kernel_trace.hpp"

#include <gmock/gmock.h>

namespace cubscope::kernel_trace_test {
namespace {

using testing::ElementsAre;

cudaDeviceProp hopper() {
  cudaDeviceProp device{};
  device.major = 9;
  device.warpSize = 32;
  device.multiProcessorCount = 132;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiProcessor = 2048;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerBlockOptin = 227 << 10;
  device.sharedMemPerMultiprocessor = 228 << 10;
  device.reservedSharedMemPerBlock = 1 << 10;
  return device;
}

TracedKernel ran(const char* name, std::uint64_t start_us, std::uint64_t end_us,
                 std::uint64_t blocks = 1) {
  return {name, name, {start_us * 1000, end_us * 1000, blocks, 256, 32}};
}

std::string occupancy(const KernelLaunch& launch) {
  return occupancy_of(launch, hopper()).value_or(Occupancy{}).describe();
}

TEST(KernelTrace, BusyTimeHasNoGapsAndNoOverlaps) {
  EXPECT_EQ(busy_microseconds({}), 0);
  EXPECT_EQ(
      busy_microseconds({ran("c", 30, 31), ran("a", 0, 10), ran("b", 8, 12), ran("d", 9, 11)}), 13);
}

TEST(KernelTrace, OccupancyNamesItsLimit) {
  EXPECT_EQ(occupancy({.threads = 256, .registers = 16}), "100% (8 blocks, by threads)");
  EXPECT_EQ(occupancy({.threads = 384, .registers = 80}), "38% (2 blocks, by registers)");
  EXPECT_EQ(occupancy({.threads = 32, .registers = 16}), "50% (32 blocks, by blocks)");
  EXPECT_EQ(occupancy({.threads = 256, .registers = 16, .dynamic_shared_bytes = 120 << 10}),
            "12% (1 block, by shared memory)");
}

TEST(KernelTrace, AnUnknownArchitectureHasNoOccupancy) {
  cudaDeviceProp device = hopper();
  device.major = 99;
  EXPECT_FALSE(occupancy_of({.threads = 256, .registers = 16}, device));
}

TEST(KernelTrace, LaunchesOfAKernelAreAddedUpAndTheirMedianTaken) {
  const auto call = [](std::uint64_t pass_us) {
    return Trace{ran("pass", 10, 10 + pass_us, 7), ran("count", 0, 2),
                 ran("pass", 200, 200 + pass_us, 9)};
  };
  const std::vector<KernelRecord> kernels =
      summarise_kernels({call(5), call(6), call(90)}, hopper());
  const auto is = [](const char* name, std::uint64_t launches, double time, std::uint64_t grid) {
    return testing::AllOf(testing::Field(&KernelRecord::name, name),
                          testing::Field(&KernelRecord::launches, launches),
                          testing::Field(&KernelRecord::gpu_us, time),
                          testing::Field(&KernelRecord::grid, grid));
  };
  EXPECT_THAT(kernels, ElementsAre(is("count", 1, 2, 1), is("pass", 2, 12, 9)));
}

}  // namespace
}  // namespace cubscope::kernel_trace_test
