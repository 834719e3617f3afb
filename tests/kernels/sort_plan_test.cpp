#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <vector>

#include "kernels/common/overlap.hpp"
#include "kernels/common/scratch.hpp"
#include "kernels/sort/plan.hpp"

namespace cubscope::kernels::sort {
namespace {

TEST(SortPlan, EachLengthGetsTheSmallestTeamThatHoldsIt) {
  for (unsigned length = longest_tiny_segment + 1; length <= tile_keys; ++length) {
    const TeamClass team = TeamClass::for_length(length);
    ASSERT_LT(team.number, TeamClass::count);
    ASSERT_GE(team.threads() * strip_keys, length);
    ASSERT_LT(TeamClass{team.number - 1}.threads() * strip_keys, length);
    ASSERT_GE(team.max_segments_in(std::size_t{1000} * length), 1000);
  }
}

TEST(SortPlan, EachMemberHasItsOwnThreadAndNoWarpMixesHeadsWithTails) {
  for (unsigned number = 0; number < TeamClass::count; ++number) {
    const TeamClass of{number};
    unsigned in_teams = 0;
    for (unsigned tid = 0; tid < tile_threads; ++tid) {
      const Place place = Place::at(of, tid);
      const Place first_of_warp = Place::at(of, tid - (tid % warp_threads));
      ASSERT_EQ(place.tid_of(place.member), tid);
      ASSERT_EQ(place.member < of.head(), first_of_warp.member < of.head());
      in_teams += place.team < of.teams_in_tile() ? 1U : 0U;
    }
    EXPECT_EQ(in_teams, of.teams_in_tile() * of.threads());
    EXPECT_GT(2 * in_teams, tile_threads);
  }
}

TEST(SortPlan, EveryDifferingDigitGetsAPassAndFewOthersDo) {
  for (unsigned differing = 0; differing < 256; ++differing) {
    const unsigned apart = digits_with_passes(differing, false);
    const unsigned in_place = digits_with_passes(differing, true);
    EXPECT_EQ(apart, std::max(differing, 1U));
    EXPECT_EQ(in_place & differing, differing);
    EXPECT_EQ(std::popcount(in_place), (std::popcount(apart) + 1) / 2 * 2);
    // The added digit is one that the key has.
    for (const unsigned digits : {2U, 4U, 8U}) {
      EXPECT_EQ(in_place >> digits == 0, differing >> digits == 0);
    }
  }
}

/// The plan for 2^24 keys in whose buckets a key finds so many, from the lowest digit up.
RadixPlan plan_for(unsigned differing, std::vector<unsigned long long> sizes,
                   bool small_tiles = false) {
  const std::size_t key_bytes = sizes.size();
  sizes.resize(max_digits);
  return plan_passes(differing, false, small_tiles, {sizes.data(), 1 << 24, 1 << 24}, key_bytes);
}

TEST(SortPlan, OnlyTheLeadingDigitsGetPassesWhereBucketsFitATile) {
  const auto expect = [](RadixPlan plan, unsigned digits, bool leaves_buckets) {
    EXPECT_EQ(plan.digits, digits);
    EXPECT_EQ(plan.leaves_buckets, leaves_buckets);
  };
  expect(plan_for(0xF, {0, 1, 256, 65536}), 0xC, true);
  expect(plan_for(0xF, {0, 0, 16, 4096}), 0x8, true);
  // A tile's number above a float's depth.
  expect(plan_for(0x3F, {0, 0, 4, 800, 2048, 524288, 1 << 24, 1 << 24}), 0x30, true);
  // Buckets too long, too few passes spared, ties, and a gap that bins cannot bridge.
  expect(plan_for(0xF, {0, 30, 8192, 1 << 21}), 0xF, false);
  expect(plan_for(0xD, {0, 256, 256, 65536}), 0xD, false);
  expect(plan_for(0xF, {0, 1, 256, 65536}, true), 0xF, false);
  expect(plan_for(0xF, {100, 100, 356, 65536}), 0xF, false);
  expect(plan_for(0xFF, {0, 0, 0, 4, 1000, 1000, 1256, 65536}), 0xFF, false);
  // Each key is the AND of three, though the sample has few ties.
  expect(plan_for(0xFF, {0, 16, 121, 870, 6260, 45'000, 324'000, 2'330'000}), 0xFF, false);
  EXPECT_FALSE(plan_passes(0xF, false, false, {nullptr, 0, 1 << 24}, 4).leaves_buckets);
}

TEST(SortPlan, OnlyAnOutputThatIsItsOwnInputMayOverlap) {
  const std::array<char, 64> memory{};
  const auto overlap = [&](int keys_in, int keys_out, int values_in, int values_out) {
    const char* start = memory.data();
    return overlap_of({start + keys_in, start + keys_out, 8},
                      {start + values_in, start + values_out, 16});
  };
  EXPECT_EQ(overlap(0, 8, 16, 32), Overlap::none);
  EXPECT_EQ(overlap(16, 8, 16, 32), Overlap::none);
  EXPECT_EQ(overlap(0, 0, 16, 32), Overlap::in_place);
  EXPECT_EQ(overlap(0, 8, 16, 16), Overlap::in_place);
  EXPECT_EQ(overlap(0, 7, 16, 16), Overlap::other);
  EXPECT_EQ(overlap(0, 8, 16, 31), Overlap::other);
  EXPECT_EQ(overlap(0, 9, 16, 32), Overlap::other);
  EXPECT_EQ(overlap(0, 47, 16, 32), Overlap::other);
  EXPECT_EQ(overlap(47, 8, 16, 32), Overlap::other);
}

TEST(SortPlan, EveryGpuHasScratchForItsRadixTiles) {
  for (const std::size_t item_bytes : {1U, 4U, 8U, 24U, 128U}) {
    for (const unsigned multiprocessors : {4U, 132U, 192U, 300U}) {
      const std::size_t last_small = max_in_small_tiles(item_bytes, multiprocessors);
      for (const std::size_t n : {last_small / 2, last_small, last_small + 1, 9 * last_small}) {
        const bool is_small = takes_small_tiles(n, item_bytes, {multiprocessors, 0});
        EXPECT_GE(
            max_radix_tiles(n, 1, item_bytes) * digit_bins * radix_items(item_bytes, is_small), n);
      }
    }
  }
}

TEST(Extent, OverlapsWhatHasAByteOfARow) {
  const std::array<char, 64> memory{};
  const Extent rows(&memory[10], 3, 4, 9);
  for (std::size_t begin = 0; begin < 50; ++begin) {
    bool has_a_byte = false;
    for (std::size_t end = begin; end < memory.size(); ++end) {
      EXPECT_EQ(rows.overlaps(&memory[begin], end - begin), has_a_byte) << begin << ' ' << end;
      has_a_byte |= end >= 10 && end < 40 && (end - 10) % 9 < 3;
    }
  }
}

TEST(Extent, IgnoresThePitchOfALoneRow) {
  const std::array<char, 16> memory{};
  const Extent row(memory.data(), 8, 1, 0);
  EXPECT_TRUE(row.overlaps(&memory[7], 2));
  EXPECT_FALSE(row.overlaps(&memory[8], 2));
}

TEST(Scratch, PartsAreAlignedAndApartAndFitWhatWasAskedFor) {
  std::size_t bytes = 0;
  int runs = 0;
  const auto call = [&](char* start) {
    Scratch scratch(start, bytes);
    const char* first = scratch.take<char>(3);
    const double* second = scratch.take<double>(16);
    return scratch.then([&] {
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(first) % 128, 0);
      EXPECT_EQ(reinterpret_cast<const char*>(second), first + 128);
      EXPECT_LE(reinterpret_cast<const char*>(second + 16), start + bytes);
      ++runs;
      return cudaSuccess;
    });
  };
  alignas(128) std::array<char, 1024> memory{};
  EXPECT_EQ(call(nullptr), cudaSuccess);
  EXPECT_EQ(call(memory.data() + 1), cudaSuccess);
  --bytes;
  EXPECT_EQ(call(memory.data()), cudaErrorInvalidValue);
  EXPECT_EQ(runs, 1);
}

TEST(Scratch, AsksForTheLargerOfWhatWasTakenAndWhatWasReserved) {
  const auto asked = [](std::size_t taken, std::size_t reserved) {
    std::size_t bytes = 0;
    Scratch scratch(nullptr, bytes);
    scratch.take<char>(taken);
    scratch.reserve(reserved);
    EXPECT_EQ(scratch.then([] { return cudaErrorUnknown; }), cudaSuccess);
    return bytes;
  };
  EXPECT_EQ(asked(300, 1000), asked(1000, 0));
  EXPECT_EQ(asked(1000, 300), asked(1000, 0));
  EXPECT_GT(asked(1000, 0), asked(300, 0));
}

}  // namespace
}  // namespace cubscope::kernels::sort
