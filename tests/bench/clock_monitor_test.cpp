#include <gmock/gmock.h>

#include <filesystem>

#include "bench/timing/gpu.hpp"

namespace cubscope {
namespace {

std::string fake_nvml() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("libfake_nvml.so");
}

using testing::FieldsAre;
using testing::Optional;

TEST(ClockMonitor, RemembersABriefThrottleButNotIdleness) {
  const ClockMonitor monitor("0000:01:00.0", fake_nvml().c_str());
  EXPECT_EQ(monitor.driver_version(), "580.1");

  std::optional<Clocks> clocks;
  monitor.observe(clocks);
  EXPECT_THAT(clocks, Optional(FieldsAre(1980, 1980, testing::IsEmpty())));
  monitor.observe(clocks);
  monitor.observe(clocks);
  EXPECT_THAT(clocks,
              Optional(FieldsAre(1200, 1980, testing::ElementsAre("power cap", "temperature"))));
}

TEST(ClockMonitor, HasNoReadingsWithoutTheLibraryOrTheGpu) {
  std::optional<Clocks> clocks;
  const ClockMonitor without_library("0000:01:00.0", "libcubscope-absent.so");
  const ClockMonitor without_gpu("0000:02:00.0", fake_nvml().c_str());
  without_library.observe(clocks);
  without_gpu.observe(clocks);
  EXPECT_FALSE(clocks);
  EXPECT_FALSE(without_library.driver_version());
}

}  // namespace
}  // namespace cubscope
