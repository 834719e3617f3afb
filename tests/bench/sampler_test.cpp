#include "bench/timing/sampler.hpp"

#include <gmock/gmock.h>

namespace cubscope {
namespace {

constexpr StoppingRule unhurried{.time_limit = Seconds(1e6)};

/// `sample_at` takes the number of samples before it.
Samples collect(const std::function<Sample(int)>& sample_at, const StoppingRule& rule) {
  int taken = 0;
  bool ended_with_last = false;
  Samples samples = collect_samples(
      [&](bool is_last) {
        ended_with_last = is_last;
        return sample_at(taken++);
      },
      rule);
  EXPECT_TRUE(ended_with_last);
  return samples;
}

TEST(Sampler, StopsEarlyOnSteadyTimesDespiteAnOutlier) {
  const Samples samples = collect([](int i) { return Sample{i == 3 ? 900.0 : 100}; }, unhurried);
  EXPECT_EQ(samples.stopped_by, StopReason::precision);
  EXPECT_EQ(samples.times.size(), unhurried.min_samples);
}

TEST(Sampler, GoesOnUntilTheIntervalIsNarrow) {
  const Samples samples =
      collect([](int i) { return Sample{100 + (i * 37 % 100 * 0.02)}; }, unhurried);
  EXPECT_EQ(samples.stopped_by, StopReason::precision);
  EXPECT_GT(samples.times.size(), 3 * unhurried.min_samples);
}

TEST(Sampler, GivesUpOnTimesThatNeverSettle) {
  const Samples samples = collect([](int i) { return Sample{100.0 + (i % 2 * 50)}; }, unhurried);
  EXPECT_EQ(samples.stopped_by, StopReason::samples);
  EXPECT_EQ(samples.times.size(), unhurried.max_samples);
}

TEST(Sampler, TakesThreeSamplesHoweverSlow) {
  const Samples samples = collect([](int) { return Sample{1}; }, {.time_limit = Seconds(0)});
  EXPECT_EQ(samples.stopped_by, StopReason::time);
  EXPECT_EQ(samples.times.size(), 3);
}

TEST(Sampler, NeverMixesModes) {
  for (const int change : {5, 14}) {
    const Samples samples = collect(
        [=](int i) {
          return i < change ? Sample{1, 0, TimingMode::held} : Sample{2, 0, TimingMode::blocking};
        },
        unhurried);
    EXPECT_EQ(samples.mode, TimingMode::blocking);
    EXPECT_EQ(samples.times, std::vector<double>(unhurried.min_samples, 2));
  }
}

}  // namespace
}  // namespace cubscope
