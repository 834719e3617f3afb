#include "tools/profile/advice.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "tests/profile/recording.hpp"

namespace cubscope {
namespace {

using ::testing::Contains;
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
    total.copy = {CopiedInput::State::saved, std::max(total.counts.most, total.segments.most)};
    const std::uint64_t words_in_file[] = {1, 1};
    const auto save = [&](std::filesystem::path& path, const char* name, std::size_t bytes) {
      path = std::filesystem::path(recording_.folder.path()) / name;
      std::ofstream(path).write(reinterpret_cast<const char*>(words_in_file),
                                static_cast<std::streamsize>(bytes));
    };
    save(observed.keys_path, "keys", total.segments.empty() ? 16 : 8);
    save(observed.lengths_path, "lengths", 16);
  }

  /// A configuration takes the time of the last of `times` that its name has in it, or 100 us. No
  /// time makes it invalid.
  std::vector<std::string> advise(
      const std::vector<std::pair<std::string, std::optional<double>>>& times,
      const Registry& registry = Registry::global()) {
    std::optional<SiteWorkload> workload = workload_for(observed, 1, registry);
    if (!workload) {
      return {};
    }
    SiteTrial trial(observed, std::move(*workload));
    std::vector<Entry> entries;
    for (const Configuration& configuration : trial.plan()) {
      std::optional<double> time = 100;
      for (const auto& [part, its_time] : times) {
        time = configuration.name.find(part) != std::string::npos ? its_time : time;
      }
      Entry& entry = entries.emplace_back(Entry{.name = configuration.name});
      entry.status = time ? Status::ok : Status::invalid;
      if (time) {
        entry.measurement = {.real_time = *time, .interval = {*time, *time}};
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

  ObservedSite observed;
  std::vector<std::string> tried;
  const std::vector<std::string>& notes = observed.site.notes;

 private:
  testing::Recording recording_;
};

TEST_F(SiteAdvice, ATightRangeHasItsLineAndItsSaving) {
  observe("u64", 40);
  ASSERT_THAT(advise({{"bits:0..40", 60}}), ElementsAre("sort on bits 0-40"));
  const Advice& advice = observed.site.advice.front();
  EXPECT_EQ(advice.code, "cub::DeviceRadixSort::SortKeys(..., n, 0, 40, stream)");
  EXPECT_NEAR(advice.saved_us, 0.4 * observed.site.gpu_us, 1e-6);
  EXPECT_THAT(notes, Contains("In all 2 calls the keys differed only in bits 0-40. That rests on "
                              "this run's data."));
  EXPECT_THAT(notes, Contains(HasSubstr("takes 64 B of scratch in place of 4.00 KiB")));
}

TEST_F(SiteAdvice, OurSortIsOfferedBesideWhatCubCanDo) {
  observe("u64", 40);
  EXPECT_THAT(advise({{"sort/fast", 50}, {"bits:0..40", 60}}),
              ElementsAre("use cubscope::DeviceSort", "sort on bits 0-40"));
  EXPECT_EQ(observed.site.advice.front().code,
            "cubscope::DeviceSort::SortKeys(scratch, bytes, keys_in, keys_out, n, stream)");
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
  EXPECT_THAT(notes, Contains(HasSubstr("The keys of 1 of its 2 calls were seen")));
}

TEST_F(SiteAdvice, ANarrowerKeyHoldsTheBitsThatAllKeysShareToo) {
  observe("u64", 5);
  observed.total.keys.magnitude |= 1U << 16;
  EXPECT_THAT(advise({{"type:u8", 10}, {"type:u16", 20}, {"type:u32", 50}}),
              ElementsAre("keep the keys as u32"));
}

TEST_F(SiteAdvice, InAPackageTheNarrowerKeyIsALineOfPython) {
  observe("u64", 5);
  observed.site.place.module = "/env/site-packages/torch/lib/libtorch_cuda.so";
  EXPECT_THAT(advise({{"type:u8", 10}, {"bits:0..5", 20}}),
              ElementsAre("keep the keys as u8", HasSubstr("takes a call of CUB in place of")));
  EXPECT_EQ(observed.site.advice.front().code, "keys = keys.to(torch.uint8)");
}

TEST_F(SiteAdvice, AMergeSortThatLeftKeysInOrderBecomesARadixSort) {
  observe("Merge", 32);
  observed.total.keys.marks = KeyFacts::fall;
  ASSERT_THAT(advise({{"cub_radix/", 30}}), ElementsAre(HasSubstr("use cub::DeviceRadixSort")));
  EXPECT_THAT(observed.site.advice.front().code, HasSubstr("SortKeysDescending("));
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

TEST_F(SiteAdvice, ANewVariantBecomesAdviceByItself) {
  observe("SegmentedReduce", 8);
  Registry registry = Registry::global();
  Variant added = registry.families().at("segmented_reduce").variants.at("cub");
  added.name = "mine";
  added.api = "mine::Sum";
  registry.add_variant("segmented_reduce", added);
  EXPECT_THAT(advise({{"/mine/", 10}, {"/cub_for/", 20}}, registry), ElementsAre("use mine::Sum"));
}

TEST_F(SiteAdvice, AllocationsThatCostMuchBecomeKeptScratch) {
  observe("u64", 64);
  observed.is_thrust = true;
  observed.site.allocating_us = 900;
  ASSERT_THAT(advise({}), ElementsAre(HasSubstr("in place of Thrust's allocations")));
  EXPECT_EQ(observed.site.advice.front().saved_us, 900);
}

TEST_F(SiteAdvice, ACopyPastTheLimitIsNamed) {
  observe("u64", 5);
  observed.total.copy.state = CopiedInput::State::too_large;
  EXPECT_THAT(advise({{"bits:0..5", 10}}), IsEmpty());
  EXPECT_THAT(notes, ElementsAre("No advice: its input would take the copies past 1.00 GiB."));
}

}  // namespace
}  // namespace cubscope
