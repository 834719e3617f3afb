#include <gmock/gmock.h>

#include <thread>

#include "profiler/sites/site_spec.hpp"
#include "tests/profiler/recording.hpp"

namespace cubscope {
namespace {

using ::testing::Each;
using ::testing::IsEmpty;
using testing::Recording;
using testing::TracedLaunch;

/// "2 x cub::DeviceScan: u32, n = 1000"
std::vector<std::string> summary_of(const Recording& recording) {
  std::vector<std::string> lines;
  for (const ObservedSite& one : recording.sites()) {
    const Site& site = one.site;
    lines.push_back(concat(site.calls, " x ", site.api, ": ", site.describe_operands()));
  }
  return lines;
}

class EachCub : public ::testing::TestWithParam<std::string> {};

TEST_P(EachCub, KernelsAreGroupedIntoCallsWithTheirArguments) {
  Recording recording;
  recording.play("planted-" + GetParam());
  std::vector<std::string> sites{
      "2 x cub::DeviceRadixSort: u64, n = 8.4M, bits 0-64",
      "2 x cub::DeviceMergeSort: u32, n = 8.4M",
      "2 x cub::DeviceSegmentedRadixSort: u32, 32768 segments, bits 0-32",
      "2 x cub::DeviceSegmentedReduce: u32, 524288 segments"};
  if (GetParam() == "2.3") {
    // Its Thrust launches the very kernels that the direct call does.
    sites.emplace_back("4 x cub::DeviceRadixSort: u32 -> u32, n = 4.2M to 8.4M, bits 0-32");
  } else {
    sites.emplace_back("2 x cub::DeviceRadixSort: u32 -> u32, n = 4.2M, bits 0-32");
    sites.emplace_back("2 x cub::DeviceRadixSort: u32 -> u32, n = 8.4M, bits 0-32");
  }
  EXPECT_THAT(summary_of(recording), ::testing::UnorderedElementsAreArray(sites));
  EXPECT_EQ(recording.table.awaited_launches, 0);
  for (const ObservedSite& one : recording.sites()) {
    EXPECT_THAT(one.findings(), IsEmpty());
  }
  EXPECT_EQ(spec_of(recording.site("SegmentedReduce")).is_plain_sum.known(), true);
  EXPECT_EQ(spec_of(recording.site("u64")).buffers.known(), Buffers::separate);
  EXPECT_EQ(spec_of(recording.site("Merge")).buffers.known(), Buffers::in_place);
  EXPECT_EQ(recording.site("Merge").total.types.comparator, Comparator::stateless);
}

TEST_P(EachCub, EachCallShowsItsInputOnceAndEachWholeSortItsKeysOnce) {
  Recording recording;
  recording.play("planted-" + GetParam());
  const std::vector<LaunchData>& seen = recording.player.launches;
  EXPECT_EQ(std::ranges::count_if(seen, &LaunchData::has_input), 12);
  EXPECT_EQ(std::ranges::count_if(seen, [](const auto& one) { return one.keys_after.has_value(); }),
            8);
  // A merge sort's keys are in order only after its last kernel.
  const auto merged = std::ranges::find_if(seen, [](const LaunchData& one) {
    return one.keys_after && one.call->record->algorithm == Algorithm::merge_sort;
  });
  EXPECT_NE(merged[0].call, merged[1].call);
}

/// "2 x cub::DeviceRadixSort" for each site, had a later CUB given that kernel another name.
std::vector<std::string> calls_after_renaming(Recording& recording, const std::string& trace,
                                              const std::string& kernel) {
  recording.player.edit_launch = [&](TracedLaunch& launch) {
    if (const std::size_t at = launch.symbol.find(kernel); at != std::string::npos) {
      launch.symbol.at(at) = 'X';
    }
  };
  recording.play(trace);
  std::vector<std::string> calls = summary_of(recording);
  for (std::string& line : calls) {
    line.resize(line.rfind(": "));
  }
  return calls;
}

TEST_P(EachCub, AnUnknownKernelSplitsNoCall) {
  const std::string trace = "planted-" + GetParam();
  Recording plain;
  const std::vector<std::string> expected = calls_after_renaming(plain, trace, "no such kernel");
  for (const char* kernel :
       {"ExclusiveSumKernel", "OnesweepKernel", "PartitionKernel", "MergeKernel"}) {
    Recording renamed;
    EXPECT_THAT(calls_after_renaming(renamed, trace, kernel),
                ::testing::UnorderedElementsAreArray(expected))
        << kernel;
  }
}

TEST_P(EachCub, ASortWithAnUnknownKernelIsNotTakenForOneOfKeysAlone) {
  Recording recording;
  calls_after_renaming(recording, "planted-" + GetParam(), "OnesweepKernel");
  for (const ObservedSite& one : recording.sites()) {
    const bool is_renamed = one.site.api == "cub::DeviceRadixSort";
    EXPECT_EQ(spec_of(one).algorithm == Algorithm::other, is_renamed);
    EXPECT_EQ(one.site.key_type.has_value(), !is_renamed);
  }
}

TEST_P(EachCub, ACallThatStartsWithAnUnknownKernelIsNamedByItsOthersAndGetsNoAdvice) {
  Recording recording;
  EXPECT_THAT(calls_after_renaming(recording, "planted-" + GetParam(), "BlockSortKernel"),
              ::testing::Contains("2 x cub::DeviceMergeSort"));
  EXPECT_EQ(spec_of(recording.site("Merge")).algorithm, Algorithm::other);
}

INSTANTIATE_TEST_SUITE_P(Traces, EachCub, ::testing::Values("2.3", "2.8", "3.0", "3.2", "3.5"));

class UnknownKernels : public ::testing::Test {
 protected:
  /// Three times over, each launch taking 10 ns.
  std::vector<std::string> sites_of(const std::vector<std::string>& names) {
    for (std::uint32_t i = 0; i < 3 * names.size(); ++i) {
      const std::string& name = names[i % names.size()];
      const auto known = kernels.try_emplace(
          name, identify_kernel(concat("_ZN3cub", name.size(), name, "IiEEvv"), {})
                    .value_or(LibraryKernel{}));
      recording.recorder.launching(i, known.first->second, {}, 0, 1);
      recording.recorder.launched(true, 0);
      recording.recorder.ran({i, 0, 0, 10 * (i + Nanoseconds{1}), 10 * (i + Nanoseconds{2})});
    }
    std::vector<std::string> sites;
    for (const ObservedSite& one : recording.sites()) {
      sites.push_back(concat(one.site.calls, " x ", one.site.api));
    }
    return sites;
  }

  std::map<std::string, LibraryKernel> kernels;
  Recording recording;
};

TEST_F(UnknownKernels, ASharedSetUpDoesNotNameTheCall) {
  EXPECT_THAT(sites_of({"DeviceCompactInitKernel", "NewKernel", "DeviceRadixSortHistogramKernel"}),
              ::testing::UnorderedElementsAre("3 x cub::NewKernel", "3 x cub::DeviceRadixSort"));
}

TEST_F(UnknownKernels, WithoutLinesOneIsNotGivenToAFinishedCall) {
  EXPECT_THAT(sites_of({"DeviceScanInitKernel", "DeviceScanKernel", "NewKernel"}),
              ::testing::UnorderedElementsAre("3 x cub::DeviceScan", "3 x cub::NewKernel"));
}

TEST_F(UnknownKernels, OneThatStartsALargeSortIsNoStepOfASmallOne) {
  sites_of({"DeviceRadixSortSingleTileKernel", "NewKernel", "DeviceRadixSortOnesweepKernel"});
  EXPECT_THAT(summary_of(recording), ::testing::ElementsAre(::testing::StartsWith("6 x")));
}

TEST_F(UnknownKernels, ThoseOfOneLineAreOneCall) {
  recording.attribution.place = {"app.cu", 7, "main"};
  EXPECT_THAT(sites_of({"NewKernel", "DeviceReduceSingleTileKernel", "NewKernel"}),
              ::testing::ElementsAre("3 x cub::DeviceReduce"));
  EXPECT_DOUBLE_EQ(recording.site("Reduce").site.gpu_us, 0.09);
}

TEST_F(UnknownKernels, TheRarestCountsTheCallsOfALineThatHasNoOther) {
  recording.attribution.place = {"app.cu", 7, "main"};
  EXPECT_THAT(sites_of({"SetUpKernel", "PassKernel", "PassKernel"}),
              ::testing::ElementsAre("3 x cub::SetUpKernel"));
}

TEST(Traces, PyTorchsAndCuPysSortsAreRead) {
  Recording torch;
  torch.play("torch");
  EXPECT_EQ(summary_of(torch).front(),
            "2 x cub::DeviceRadixSort: i64 -> 8 bytes, n = 16.8M, bits 0-64");
  Recording cupy;
  cupy.play("cupy");
  EXPECT_EQ(summary_of(cupy).front(), "2 x cub::DeviceRadixSort: u32, n = 4.2M, bits 0-32");
}

TEST(Traces, NoArgumentIsReadWhereASizeOrTheirNumberIsNotTheSignatures) {
  const auto other_size = [](TracedLaunch& launch) { std::ranges::fill(launch.sizes, 2); };
  const auto one_more = [](TracedLaunch& launch) { launch.sizes.push_back(8); };
  for (const auto edit : {+other_size, +one_more}) {
    Recording recording;
    recording.player.edit_launch = edit;
    recording.play("planted-3.0");
    EXPECT_THAT(summary_of(recording), Each(::testing::EndsWith("arguments not read")));
    EXPECT_GT(recording.site("Merge").site.gpu_us, 100);
    for (const LaunchData& launch_data : recording.player.launches) {
      EXPECT_FALSE(launch_data.has_input || launch_data.keys_after);
    }
  }
}

/// The spec of a site of the planted program, after an edit of one of its kernel's launches.
CallSpec spec_after(const char* site, const char* kernel, void (*edit)(TracedLaunch&)) {
  Recording recording;
  recording.player.edit_launch = [&](TracedLaunch& launch) {
    if (launch.symbol.find(kernel) != std::string::npos) {
      edit(launch);
    }
  };
  recording.play("planted-3.0");
  return spec_of(recording.site(site));
}

TEST(Specs, ASumFromAnotherValueIsNoPlainOne) {
  const auto from_100 = [](TracedLaunch& launch) { launch.words.back() = 100; };
  EXPECT_EQ(spec_after("SegmentedReduce", "SegmentedReduce", from_100).is_plain_sum.known(), false);
}

TEST(Specs, AMergeSortIntoAnotherArrayKeepsItsInput) {
  const auto copies = [](TracedLaunch& launch) { launch.words.at(1) += 1U << 30; };
  EXPECT_EQ(spec_after("Merge", "BlockSortKernel", copies).buffers.known(), Buffers::separate);
}

TEST(Specs, ARadixSortThatWritesOverItsInputHasADoubleBuffer) {
  Recording recording;
  recording.play("cupy");
  EXPECT_EQ(spec_of(recording.site("RadixSort")).buffers.known(), Buffers::double_buffer);
  // Without frames, it may be Thrust's sort of a copy.
  EXPECT_EQ(spec_of(recording.site("RadixSort")).has_callers_arrays.known(), std::nullopt);
}

TEST(Traces, OnlyTheAliasedOfTwoSortsIsReported) {
  Recording recording;
  recording.play("aliased");
  const ObservedSite sorts = recording.site("RadixSort");
  EXPECT_EQ(sorts.site.calls, 2);
  EXPECT_EQ(sorts.total.aliased.calls, 1);
  EXPECT_THAT(sorts.findings(),
              ::testing::ElementsAre(
                  ::testing::Field(&Finding::message, "d_keys_out is d_keys_in (4194304 bytes).")));
}

TEST(Traces, EachReplayOfAGraphIsACall) {
  Recording recording;
  recording.play("graph");
  const StackRecord total = recording.site("RadixSort").total;
  EXPECT_EQ(total.made_calls, 1);
  EXPECT_EQ(total.graph_calls, 3);
  EXPECT_EQ(total.timed_calls, 3);
}

TEST(Traces, ACallWhoseTimesNeverCameHasNone) {
  Recording recording;
  recording.player.edit_time = [](Nanoseconds /*time*/) { return 0; };
  recording.play("aliased");
  EXPECT_EQ(recording.site("RadixSort").site.calls, 2);
  EXPECT_EQ(recording.site("RadixSort").site.call_us(), std::nullopt);
}

TEST(Launches, ATimeMayComeFromAnotherThreadBeforeItsLaunchReturns) {
  Recording recording;
  Recorder& recorder = recording.recorder;
  const LibraryKernel kernel{"Only", "cub::One"};
  recorder.launching(7, kernel, {}, 0, 1);
  std::thread([&] {
    EXPECT_FALSE(recorder.ran({.correlation = 6, .start = 1000, .end = 2000}));
    EXPECT_TRUE(recorder.ran({.correlation = 7, .start = 2000, .end = 5000}));
  }).join();
  recorder.launched(true, 9000);
  EXPECT_EQ(recording.table.awaited_launches, 0);
  const ObservedSite one = recording.site("cub::One");
  EXPECT_EQ(one.total.calls, 1);
  EXPECT_EQ(one.site.gpu_us, 3);
}

TEST(Launches, OneThatFailedIsNoCall) {
  Recording recording;
  const LibraryKernel kernel{"Only", "cub::One"};
  recording.recorder.launching(7, kernel, {}, 0, 1);
  recording.recorder.launched(false, 0);
  EXPECT_EQ(recording.table.awaited_launches, 0);
  EXPECT_THAT(recording.sites(), IsEmpty());
}

/// Calls of two kernels, with times that a test chooses.
class TwoKernels : public ::testing::Test {
 protected:
  void launch_both(Nanoseconds second_queued_at) {
    for (const LibraryKernel* kernel : {&first_, &second_}) {
      recorder.launching(++launches_, *kernel, arguments, 0, 1);
      recorder.launched(true, kernel == &first_ ? 0 : second_queued_at);
    }
  }

  void run_both(Nanoseconds first_end, Nanoseconds second_start, Nanoseconds second_end) {
    recorder.ran({.correlation = launches_ - 1, .start = first_end - 1000, .end = first_end});
    recorder.ran({.correlation = launches_, .start = second_start, .end = second_end});
  }

  /// Two calls, around each of which these blocks are allocated in 1 us and freed in 2.
  void call_with(const std::vector<std::pair<std::uintptr_t, std::size_t>>& blocks) {
    for (const Nanoseconds at : {0U, 100'000U}) {
      for (const auto& [address, bytes] : blocks) {
        recorder.allocated(address, bytes, at, at + 1000);
      }
      launch_both(at);
      run_both(at + 4000, at + 4000, at + 7000);
      for (const auto& [address, bytes] : blocks) {
        recorder.released(address, at + 8000, at + 10'000);
      }
    }
  }

  [[nodiscard]] Site site() const { return recording.site("cub::Two").site; }

  Recording recording;
  Recorder& recorder = recording.recorder;
  Arguments arguments;

 private:
  LibraryKernel first_{"First", "cub::Two"};
  LibraryKernel second_{.name = "Second", .api = "cub::Two", .step = Step::later};
  std::uint32_t launches_ = 0;
};

TEST_F(TwoKernels, TheGapBetweenThemCountsOnlyFromWhenTheSecondWasQueued) {
  launch_both(0);
  run_both(2000, 5000, 6000);
  EXPECT_EQ(site().gpu_us, 5);
  launch_both(14'500);
  run_both(12'000, 15'000, 16'000);
  EXPECT_EQ(site().gpu_us, 5 + 2.5);
}

TEST_F(TwoKernels, TheProfilersOwnKernelBetweenThemDoesNotCount) {
  launch_both(0);
  recorder.ran_own({.start = 2000, .end = 5000});
  run_both(2000, 5000, 6000);
  EXPECT_EQ(site().gpu_us, 2);
  EXPECT_EQ(site().share, 1);
}

TEST_F(TwoKernels, ScratchThatEveryCallAllocatesIsChargedWithoutTheWaitInItsRelease) {
  arguments[Argument::scratch] = 0x1100;
  for (const Nanoseconds at : {0U, 100'000U}) {
    recorder.allocated(0x1000, 4096, at, at + 1000);
    launch_both(at);
    recorder.released(0x1000, at + 3000, at + 9000);
    run_both(at + 4000, at + 4000, at + 7000);
  }
  EXPECT_EQ(site().allocating_us, 2 * (1 + 2));
  EXPECT_EQ(site().waiting_us, 2 * 4);
}

TEST_F(TwoKernels, ScratchFromAStreamsPoolIsChargedWholeAndDrawsNoAllocator) {
  arguments[Argument::scratch] = 0x1100;
  call_with({{0x1000, 4096}});
  EXPECT_TRUE(spec_of(recording.site("cub::Two")).allocates_scratch);
  for (const Nanoseconds at : {200'000U, 300'000U}) {
    recorder.allocated(0x1000, 4096, at, at + 1000, true);
    launch_both(at);
    recorder.released(0x1000, at + 3000, at + 9000, true);
    run_both(at + 4000, at + 4000, at + 7000);
  }
  EXPECT_EQ(site().allocating_us, (2 * (1 + 2)) + (2 * (1 + 6)));
  EXPECT_EQ(site().waiting_us, 0);
  EXPECT_FALSE(spec_of(recording.site("cub::Two")).allocates_scratch);
}

TEST_F(TwoKernels, ScratchThatFewCallsAllocateIsChargedToo) {
  arguments[Argument::scratch] = 0x1000;
  call_with({{0x1000, 512}});
  arguments[Argument::scratch] = 0x7000;
  for (const Nanoseconds at : {200'000U, 300'000U, 400'000U}) {
    launch_both(at);
    run_both(at + 4000, at + 4000, at + 7000);
  }
  EXPECT_EQ(site().allocating_us, 2 * (1 + 2));
  EXPECT_FALSE(recording.site("cub::Two").frees_its_scratch);
  EXPECT_THAT(site().totals, ::testing::ElementsAre(site().gpu_us));
}

TEST_F(TwoKernels, AnOutputThatEveryCallAllocatesIsNoScratch) {
  arguments[Argument::scratch] = 0x1000;
  call_with({{0x9000, 1023}});
  EXPECT_EQ(site().allocating_us, std::nullopt);
}

TEST_F(TwoKernels, ScratchIsFoundAmongOtherAllocations) {
  arguments[Argument::scratch] = 0x1000;
  call_with({{0x5000, 512}, {0x1000, 512}, {0x9000, 512}});
  EXPECT_EQ(site().allocating_us, 2 * (1 + 2));
}

TEST_F(TwoKernels, ScratchThatNoKernelShowsIsKnownByItsSize) {
  arguments[Argument::keys_out] = 0x9000;
  call_with({{0x9000, 1}, {0x5000, 512}});
  EXPECT_EQ(site().allocating_us, std::nullopt);
  call_with({{0x1000, 1}});
  call_with({{0x1000, 767}});
  EXPECT_EQ(site().allocating_us, 4 * (1 + 2));
}

TEST_F(TwoKernels, ABufferThatOutlivesTheCallsIsNoScratch) {
  arguments[Argument::scratch] = 0x1000;
  recorder.allocated(0x1000, 4096, 0, 1000);
  for (const Nanoseconds at : {0U, 100'000U}) {
    launch_both(at);
    run_both(at + 4000, at + 4000, at + 7000);
  }
  recorder.released(0x1000, 200'000, 300'000);
  EXPECT_EQ(site().allocating_us, std::nullopt);
}

TEST_F(TwoKernels, FetchingAResultFromTheDeviceBarsNoPolicy) {
  call_with({});
  const auto bars_policy = [&](const StackRecord& crossing) {
    const std::vector<AttributedRecord> records{
        {&recording.file, recording.table.records.data(), 0, {.thrust_call = "main.cu:7"}},
        {&recording.file, &crossing, 0, {.thrust_call = "main.cu:7", .bars_policy = true}}};
    return gather_sites(records, 1, 0).at(0).attribution.bars_policy;
  };
  StackRecord crossing;
  crossing.waiting = 1000;
  EXPECT_FALSE(bars_policy(crossing));
  crossing.allocating = 1000;
  EXPECT_TRUE(bars_policy(crossing));
}

}  // namespace
}  // namespace cubscope
