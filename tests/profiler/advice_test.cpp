#include "profiler/advice/advice.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "profiler/advice/tuning_hint.hpp"
#include "tests/profiler/recording.hpp"

namespace cubscope {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// A recorded site, with the keys and the times that a GPU would have added.
class SiteAdvice : public ::testing::Test {
 protected:
  /// Every call's keys differ in the lowest `bits`.
  void observe(const std::string& words, int bits) {
    recording_.play("planted-3.0");
    observed = recording_.site(words);
    StackRecord& total = observed.total;
    total.surveyed_calls = total.calls;
    total.keys = {low_bits(bits), low_bits(bits), KeyFacts::rise | KeyFacts::fall};
    const std::uint64_t words_in_file[] = {1, 1};
    const std::uint32_t keys_in_file[] = {1, 0, 2, 0};
    const auto save = [&](const char* name, const void* words_of_file, std::streamsize bytes) {
      const auto path = std::filesystem::path(recording_.folder.path()) / name;
      std::ofstream(path).write(static_cast<const char*>(words_of_file), bytes);
      return path;
    };
    observed.copies = {
        {{CopiedInput::State::saved, std::max(total.counts.most, total.segments.most), 2},
         save("keys", keys_in_file, total.segments.empty() ? 16 : 8),
         save("lengths", words_in_file, 16)}};
    observed.site.place.line = 7;
  }

  void make_it_thrusts(const char* function) {
    observed.attribution = {.api = concat("thrust::", function),
                            .thrust_call = "main.cu:7",
                            .thrust_function = function};
  }

  /// A configuration takes the time of the last of `times` that its name has in it, or 100 us. No
  /// time makes it invalid.
  std::vector<std::string> advise(
      const std::vector<std::pair<std::string, std::optional<double>>>& times) {
    advise_kept_scratch(observed);
    std::optional<SiteWorkload> workload = workload_for(observed, 1, Registry::global());
    if (!workload) {
      return {};
    }
    SiteTrial trial(observed, std::move(*workload));
    for (Configuration* one : has_nvcc ? trial.configurations() : std::vector<Configuration*>{}) {
      if (one->variant->name == fails_to_compile) {
        continue;
      }
      Variant variant = *one->variant;
      variant.is_compiled_on_demand = true;
      one->replace_variant(std::move(variant));
    }
    trial.settle("nvcc was not found", has_builds_cub);
    std::vector<Entry> entries;
    Plan plan = trial.plan(0);
    std::ranges::move(trial.plan(1), std::back_inserter(plan));
    for (const Configuration& configuration : plan) {
      std::optional<double> time = 100;
      for (const auto& [part, its_time] : times) {
        time = configuration.name.find(part) != std::string::npos ? its_time : time;
      }
      if (configuration.variant->name == "fast" && !times_by_call.empty()) {
        time = times_by_call.at("call:" + configuration.params.text("call"));
      }
      Entry& entry = entries.emplace_back(Entry{.name = configuration.name});
      entry.status = time ? Status::ok : Status::invalid;
      if (time) {
        entry.measurement = {
            .real_time = *time, .interval = {*time, *time}, .bandwidth_share = 0.1};
        entry.measurement->temporary_bytes =
            entry.name.find("double") == std::string::npos ? 4096 : 64;
      }
      tried.push_back(entry.name);
    }
    trial.conclude(entries, 1);
    std::vector<std::string> changes;
    std::ranges::transform(observed.site.advice, std::back_inserter(changes), &Advice::change);
    return changes;
  }

  /// The first copy becomes that of calls of this size, which took this long; later ones are added.
  void add_calls(std::uint64_t size, double microseconds, std::uint64_t items = 2) {
    SavedCopy copy = observed.copies.front();
    if (!std::exchange(has_own_calls_, true)) {
      observed.copies.clear();
      observed.total.time_by_size = {};
      observed.site.gpu_us = 0;
    }
    copy.size = size;
    copy.items = items;
    observed.copies.push_back(copy);
    observed.total.time_by_size.at(std::bit_width(size)) +=
        static_cast<Nanoseconds>(1e3 * microseconds);
    observed.site.gpu_us += microseconds;
  }

  void give_it_values(TypeLayout layout) {
    observed.total.types.value_name = {'V'};
    observed.total.types.value = layout;
  }

  bool has_nvcc = false;
  bool has_builds_cub = true;
  std::string fails_to_compile;
  std::map<std::string, double> times_by_call;  ///< Of our own sorts.
  ObservedSite observed;
  std::vector<std::string> tried;
  const std::vector<std::string>& notes = observed.site.notes;

 private:
  testing::Recording recording_;
  bool has_own_calls_ = false;
};

TEST_F(SiteAdvice, ATightRangeHasItsLineAndItsSaving) {
  observe("u64", 40);
  ASSERT_THAT(advise({{"bits:0..40", 60}}), ElementsAre("sort on bits 0-40"));
  const Advice& advice = observed.site.advice.front();
  EXPECT_EQ(advice.code, "cub::DeviceRadixSort::SortKeys(..., n, 0, 40, stream)");
  EXPECT_EQ(advice.rests_on_data, true);
  EXPECT_NEAR(advice.saved_us, 0.4 * observed.site.gpu_us, 1e-6);
  EXPECT_THAT(notes, Contains("In all 2 calls the keys differed only in bits 0-40. That rests on "
                              "this run's data."));
  EXPECT_THAT(notes, Contains(HasSubstr("takes 64 B of scratch in place of 4.00 KiB")));
}

TEST_F(SiteAdvice, OurSortIsOfferedBesideWhatCubCanDo) {
  observe("u64", 40);
  EXPECT_THAT(advise({{"sort/fast", 50}, {"bits:0..40", 60}}),
              ElementsAre("use cubscope::DeviceSort", "sort on bits 0-40"));
  EXPECT_THAT(
      observed.site.advice.front().code,
      ::testing::EndsWith(
          "\ncubscope::DeviceSort::SortKeys(scratch, bytes, keys_in, keys_out, n, stream)"));
}

TEST_F(SiteAdvice, WhatIsInvalidOrBarelyFasterIsNoAdvice) {
  observe("u64", 20);
  EXPECT_THAT(advise({{"type:u32", 96}, {"bits:0..20", std::nullopt}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("Nothing is faster")));
  EXPECT_THAT(notes, Contains(HasSubstr("Failed, or out of time")));
}

TEST_F(SiteAdvice, WithoutATimeForItsOwnCallThereIsNone) {
  observe("u64", 20);
  EXPECT_THAT(advise({{"sort", std::nullopt}, {"bits:0..20", 1}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("its own call, run again, was invalid")));
}

TEST_F(SiteAdvice, OneCallThatWasNotSeenBarsANarrowerRangeAndKey) {
  observe("u64", 5);
  --observed.total.surveyed_calls;
  EXPECT_THAT(advise({{"bits:0..5", 10}, {"type:u8", 10}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("not known what keys all of its calls had")));
}

TEST_F(SiteAdvice, ANarrowerKeyHoldsTheBitsThatAllKeysShareToo) {
  observe("u64", 5);
  observed.total.keys.magnitude |= 1U << 16;
  EXPECT_THAT(advise({{"type:u8", 10}, {"type:u16", 20}, {"type:u32", 50}}),
              ElementsAre("keep the keys as u32"));
}

TEST_F(SiteAdvice, InAPackageThereIsNoneInCpp) {
  observe("u64", 5);
  observed.frees_its_scratch = true;
  observed.site.allocating_us = 900;
  observed.attribution.is_in_package = true;
  EXPECT_THAT(advise({{"bits:0..5", 20}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("not known to be one that you passed")));
  observed.attribution.is_in_package = false;
  EXPECT_THAT(advise({{"bits:0..5", 20}}), Contains("sort on bits 0-5"));
}

TEST_F(SiteAdvice, ThisRunsBitsAreNotTakenForEveryRuns) {
  observe("u64", 32);
  // Only u32 keys have a benchmark with each count.
  observed.total.types.key = KeyType::u32;
  observed.total.bits = {0, 32};
  observed.total.sorted_bits = 32 * observed.total.made_calls;
  observed.total.types.count_bits = 32;
  ASSERT_THAT(advise({{"count:", 50}, {"count:32", 100}, {"sort/fast", 10}}),
              ElementsAre("use cubscope::DeviceSort", "pass a 64-bit count"));
  EXPECT_THAT(observed.site.advice[0].code, HasSubstr("never leaves out bits"));
  EXPECT_EQ(observed.site.advice[1].code, "cub::DeviceRadixSort::SortKeys(..., size_t(n), ...)");
}

TEST_F(SiteAdvice, AMergeSortThatLeftKeysInOrderBecomesARadixSortInPlace) {
  observe("Merge", 32);
  observed.total.keys.marks = KeyFacts::fall;
  ASSERT_THAT(advise({{"cub_radix/", 30}}), ElementsAre("use cub::DeviceRadixSort"));
  EXPECT_THAT(observed.site.advice.front().code,
              HasSubstr("SortKeysDescending(scratch, bytes, key_pair,"));
  EXPECT_EQ(observed.site.advice.front().rests_on_data, true);
}

TEST_F(SiteAdvice, AComparatorWithStateSaysNothingByItsResults) {
  observe("Merge", 32);
  observed.total.keys.marks = KeyFacts::rise;
  observed.total.types.comparator = Comparator::with_state;
  EXPECT_THAT(advise({{"cub_radix/", 30}}), IsEmpty());
  observed.total.types.comparator = Comparator::by_value;
  ASSERT_THAT(advise({{"cub_radix/", 30}}), ElementsAre("use cub::DeviceRadixSort"));
  EXPECT_EQ(observed.site.advice.front().rests_on_data, false);
}

TEST_F(SiteAdvice, KeysThatCameInOrderSayNothingOfTheComparator) {
  observe("Merge", 32);
  observed.total.keys.marks = KeyFacts::rise;
  std::ofstream(observed.copies.front().keys_path) << "aaaabbbbcccc";
  EXPECT_THAT(advise({{"cub_radix/", 30}}), IsEmpty());
}

TEST_F(SiteAdvice, ThrustsSortOfACopyHasNoAlternative) {
  observe("u64", 40);
  make_it_thrusts("sort");
  observed.has_other_calls = true;
  EXPECT_THAT(advise({{"bits:0..40", 60}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("Thrust sorts a copy")));
  observed.has_other_calls = false;
  ASSERT_THAT(advise({{"bits:0..40", 60}}), ElementsAre(HasSubstr("sort on bits 0-40")));
  // Five passes end in the spare array.
  EXPECT_DOUBLE_EQ(observed.site.advice.front().after_us, 60 + 10);
}

TEST_F(SiteAdvice, WhatIsUnknownRulesAnAlternativeOutAndIsNamed) {
  observe("u64", 64);
  observed.total.buffers = {};
  EXPECT_THAT(advise({{"sort/fast", 50}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("not known whether it may overwrite its input")));
}

TEST_F(SiteAdvice, AMergeSortInAnotherOrderStays) {
  observe("Merge", 32);
  EXPECT_THAT(advise({{"cub_radix/", 30}}), IsEmpty());
  EXPECT_THAT(notes, ElementsAre(HasSubstr("not seen to order the keys by their value")));
}

TEST_F(SiteAdvice, AStableSortIsNeverReplacedByAnUnstableOne) {
  observe("SegmentedRadixSort", 32);
  EXPECT_THAT(advise({{"/cub/", 10}, {"/cub_stable/", 20}}), ElementsAre(HasSubstr("Stable")));
  EXPECT_THAT(tried, Not(Contains(HasSubstr("/cub/"))));
}

TEST_F(SiteAdvice, FloatsKeepTheirOrderOfAdditions) {
  observe("SegmentedReduce", 8);
  observed.total.types.key = KeyType::f32;
  EXPECT_THAT(advise({{"/cub_for/", 20}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("would round differently")));
  observed.total.types.key = KeyType::u32;
  EXPECT_THAT(advise({{"/cub_for/", 20}}), ElementsAre(HasSubstr("DeviceFor")));
}

TEST_F(SiteAdvice, AnAllocatorComesFirstAndLeavesTheCallAsItIs) {
  observe("u64", 64);
  make_it_thrusts("stable_sort");
  observed.total.allocating = 300'000;
  observed.site.allocating_us = 300;
  ASSERT_THAT(advise({{"sort/fast", 10}}),
              ElementsAre(HasSubstr("allocator in the policy"), "use cubscope::DeviceSort"));
  const Advice& advice = observed.site.advice.front();
  EXPECT_EQ(advice.saved_us, 150);
  EXPECT_THAT(advice.code, HasSubstr("thrust::stable_sort(thrust::cuda::par(PoolAllocator"));
}

TEST_F(SiteAdvice, ASingleCallCanSaveNoAllocating) {
  observe("u64", 64);
  make_it_thrusts("stable_sort");
  observed.total.allocating = 300'000;
  observed.site.allocating_us = 300;
  observed.site.calls = 1;
  advise_kept_scratch(observed);
  EXPECT_THAT(observed.site.advice, IsEmpty());
  EXPECT_THAT(notes, ElementsAre(HasSubstr("any later call")));
}

TEST_F(SiteAdvice, AContainersAllocationIsNoScratch) {
  observe("u64", 64);
  make_it_thrusts("device_vector");
  observed.attribution.bars_policy = true;
  observed.total.allocating = 900'000;
  observed.site.allocating_us = 900;
  EXPECT_THAT(advise({}), IsEmpty());
}

TEST_F(SiteAdvice, WithNvccTheRealTypesAreMeasured) {
  observe("u64", 64);
  give_it_values({24, 4});
  observed.total.types.descending = has_nvcc = true;
  EXPECT_THAT(advise({{"cub_gather", 40}}), ElementsAre(HasSubstr("gather the values")));
  EXPECT_THAT(tried, Each(AllOf(HasSubstr("type:u64/values:24/"), HasSubstr("direction:descending"),
                                HasSubstr("align:4"))));
  EXPECT_THAT(notes, Not(Contains(HasSubstr("measured with"))));
  EXPECT_THAT(
      observed.site.advice.front().code,
      HasSubstr("SortPairsDescending(scratch, bytes, keys_in, keys_out, indices, order, n"));
}

TEST_F(SiteAdvice, WithoutNvccLargeValuesGetOnlyChangesToTheSameCall) {
  observe("u64", 40);
  give_it_values({24, 8});
  observed.total.types.descending = true;
  EXPECT_THAT(advise({{"sort/fast", 10}, {"cub_gather", 10}, {"bits:0..40", 60}}),
              ElementsAre("sort on bits 0-40"));
  EXPECT_THAT(tried, Each(AllOf(HasSubstr("values:u32/"), HasSubstr("direction:ascending"))));
  EXPECT_THAT(notes, Contains(HasSubstr("with 4-byte values and ascending order")));
  EXPECT_THAT(notes, Contains(HasSubstr("for its own types: nvcc was not found")));
}

TEST_F(SiteAdvice, VariantsOfTwoVersionsOfCubAreNotCompared) {
  observe("u64", 40);
  has_nvcc = true;
  fails_to_compile = "fast";
  EXPECT_THAT(advise({{"sort/fast", 10}}), Contains("use cubscope::DeviceSort"));
  has_builds_cub = false;
  observed.site.advice.clear();
  EXPECT_THAT(advise({{"sort/fast", 10}, {"bits:0..40", 60}}), ElementsAre("sort on bits 0-40"));
  EXPECT_THAT(notes, Contains(HasSubstr("Not all could be compiled")));
}

TEST_F(SiteAdvice, ValuesOfAnUnknownSizeAreNotGuessed) {
  observe("u64", 64);
  give_it_values({});
  has_nvcc = true;
  EXPECT_THAT(advise({{"sort/fast", 10}, {"cub_gather", 10}}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("of what size, which -g shows")));
}

TEST_F(SiteAdvice, EachShapeWeighsByTheTimeOfItsCalls) {
  observe("u64", 64);
  add_calls(1000, 300);
  add_calls(1'000'000, 700);
  // The costlier comes first. It takes half the time there, and 20% more on the other.
  times_by_call = {{"call:1", 50}, {"call:1b", 120}};
  ASSERT_THAT(advise({}), ElementsAre("use cubscope::DeviceSort"));
  EXPECT_DOUBLE_EQ(observed.site.advice.front().saved_us, (0.5 * 700) - (0.2 * 300));
  EXPECT_THAT(notes, Contains(HasSubstr("To use cubscope::DeviceSort is slower at n = 2")));
}

TEST_F(SiteAdvice, AGainOnTheLargestCallDoesNotHideALossOnTheMany) {
  observe("u64", 64);
  add_calls(1'000'000, 300);
  add_calls(1000, 700);
  times_by_call = {{"call:1", 130}, {"call:1b", 50}};
  EXPECT_THAT(advise({}), IsEmpty());
  EXPECT_THAT(notes, Contains(HasSubstr("but not on the whole")));
}

TEST_F(SiteAdvice, AWarmUpCallHasNoSayInALongRun) {
  observe("SegmentedRadixSort", 32);
  add_calls(500, 1, 900'000);
  add_calls(500, 999, 5000);
  observed.copies.back().made_at_call = 11;
  observed.total.calls = 1000;
  times_by_call = {{"call:1", 10}, {"call:1b", 200}};
  EXPECT_THAT(advise({}), ElementsAre("use cubscope::DeviceSegmentedSort"));
}

TEST_F(SiteAdvice, OfAsManySegmentsWithOtherLengthsTheLeastGainCounts) {
  observe("SegmentedRadixSort", 32);
  add_calls(500, 400, 5000);
  add_calls(500, 600, 900'000);
  times_by_call = {{"call:1", 10}, {"call:1b", 80}};
  ASSERT_THAT(advise({}), ElementsAre("use cubscope::DeviceSegmentedSort"));
  EXPECT_DOUBLE_EQ(observed.site.advice.front().saved_us, 0.2 * 1000);
}

TEST_F(SiteAdvice, SmallCallsDoNotSpeakForCostlierOnesWithoutACopy) {
  observe("u64", 5);
  add_calls(1000, 10);
  add_calls(1'000'000'000, 990);
  observed.copies.back().state = CopiedInput::State::too_large;
  EXPECT_THAT(advise({{"bits:0..5", 10}}), IsEmpty());
}

TEST_F(SiteAdvice, TuningIsSuggestedForACostlyCallOfCubOnACardThatItHasNoPolicyFor) {
  observe("u64", 64);
  observed.site.share = 0.5;
  observed.site.rounds = {400};
  suggest_tuning(observed, 3, true, "my calls", 90);
  EXPECT_THAT(notes, IsEmpty());
  suggest_tuning(observed, 3, true, "my calls", 89);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("cubscope tune --replay 'my calls' --filter 'call:3")));
  make_it_thrusts("sort");
  suggest_tuning(observed, 3, true, "my calls", 89);
  EXPECT_EQ(notes.size(), 1U);
}

TEST_F(SiteAdvice, ACopyPastTheLimitIsNamed) {
  observe("u64", 5);
  observed.copies.front().state = CopiedInput::State::too_large;
  EXPECT_THAT(advise({{"bits:0..5", 10}}), IsEmpty());
  EXPECT_THAT(notes, ElementsAre("No advice: its input would take the copies past 1.00 GiB."));
}

}  // namespace
}  // namespace cubscope
