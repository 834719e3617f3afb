#include "bench/data/generate.hpp"
#include "gpu/graph_capture.hpp"
#include "kernels/sort/plan.hpp"
#include "tests/kernels/sort_fixture.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

using kernels::sort::max_unlisted_segments;
using kernels::sort::strip_keys;
using kernels::sort::TeamClass;
using kernels::sort::tile_keys;
using Lengths = std::vector<std::size_t>;

class DeviceSegmentedSort : public SortFixture {
 protected:
  /// By chance with gaps, out of order, and through double buffers.
  void expect_segments_sorted(SortTypes types, const Lengths& lengths, Pattern pattern) {
    const std::size_t widest_gap = below(2) == 0 ? 0 : 5;
    Trial trial{types, 1, pattern, {}};
    for (const std::size_t length : lengths) {
      const auto begin = static_cast<std::int64_t>(trial.n - 1 + below(widest_gap + 1));
      trial.segments.push_back({begin, begin + static_cast<std::int64_t>(length)});
      trial.n = static_cast<std::size_t>(begin) + length + 1;
      trial.segments.back().end -= length == 0 && below(4) == 0 ? begin : 0;
    }
    if (below(2) == 0) {
      std::ranges::shuffle(trial.segments, random);
    }
    trial.double_buffered = below(3) == 0;
    // CUB's `DoubleBuffer` form takes a count that leaves out the gaps.
    const auto items = static_cast<std::int64_t>(trial.double_buffered && below(2) == 0
                                                     ? std::reduce(lengths.begin(), lengths.end())
                                                     : trial.n);

    std::vector<std::int64_t> offsets;
    std::ranges::transform(trial.segments, std::back_inserter(offsets), &Range::begin);
    std::ranges::transform(trial.segments, std::back_inserter(offsets), &Range::end);
    const auto* begins = upload("offsets", offsets).as<std::int64_t>();
    const SortCall::Segments segments{std::ssize(lengths), begins, begins + lengths.size(),
                                      trial.double_buffered};
    SCOPED_TRACE(concat("the first has ", lengths.front(), " keys"));
    expect_sorted(trial, [&](SortCall call, void* scratch, std::size_t& bytes) {
      call.n = items;
      return call.in_segments(scratch, bytes, segments);
    });
  }

  void expect_rows_sorted(std::size_t rows, std::size_t length, Pattern pattern) {
    expect_rows_sorted(rows, length, pattern,
                       below(3) != 0 ? SortTypes{KeyType::f32, 8} : SortTypes{KeyType::i16, 4});
  }

  void expect_rows_sorted(std::size_t rows, std::size_t length, Pattern pattern, SortTypes types) {
    Trial trial{.types = types, .n = rows * length, .pattern = pattern, .values_are_columns = true};
    for (std::size_t begin = 0; begin < trial.n; begin += length) {
      trial.segments.push_back(
          {static_cast<std::int64_t>(begin), static_cast<std::int64_t>(begin + length)});
    }
    expect_sorted(trial, [&](const SortCall& call, void* scratch, std::size_t& bytes) {
      return call.in_rows(scratch, bytes, static_cast<std::int64_t>(rows));
    });
  }

  /// The last that each team holds, or each number of merge passes, and the next.
  static Lengths lengths_at_boundaries() {
    Lengths lengths;
    for (unsigned number = 0; number < TeamClass::count; ++number) {
      lengths.push_back(std::size_t{TeamClass{number}.threads()} * strip_keys);
    }
    lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
    for (const std::size_t halves : {3U, 4U, 6U, 8U, 16U}) {
      lengths.push_back(halves * tile_keys / 2);
    }
    for (const std::size_t length : Lengths(lengths)) {
      lengths.push_back(length + 1);
    }
    return lengths;
  }
};

INSTANTIATE_TEST_SUITE_P(, DeviceSegmentedSort, testing::Values(Space::device), space_name);

TEST_P(DeviceSegmentedSort, MatchesAStableSortOnRandomSegments) {
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
    const std::size_t longest = any_size(100'000);
    Lengths lengths(any_size(std::min<std::size_t>((1 << 20) / longest, 30'000)));
    const bool is_skewed = below(2) == 0;
    std::ranges::generate(lengths,
                          [&] { return is_skewed ? any_size(longest) - 1 : below(longest + 1); });
    expect_segments_sorted(any_types(), lengths, any_pattern());
  }
}

TEST_P(DeviceSegmentedSort, IsRightOnBothSidesOfEachBoundary) {
  const Lengths boundaries = lengths_at_boundaries();
  for (const std::size_t length : boundaries) {
    // More than a tile of them, unlisted and then, among empty ones, listed.
    Lengths lengths(std::min<std::size_t>((tile_keys / length) + 2, max_unlisted_segments), length);
    expect_segments_sorted(any_types(), lengths, any_pattern());
    lengths.resize(max_unlisted_segments + 1);
    expect_segments_sorted(any_types(), lengths, any_pattern());
    expect_segments_sorted({KeyType::u32, 4}, lengths, Pattern::any_bits);
    expect_rows_sorted((tile_keys / length) + 2, length, any_pattern());
  }
  for (const SortTypes types : sort_types()) {
    for (const unsigned count : {max_unlisted_segments, max_unlisted_segments + 1}) {
      Lengths lengths = boundaries;
      while (lengths.size() < count) {
        lengths.push_back(below(strip_keys + 1));
      }
      expect_segments_sorted(types, lengths, any_pattern());
    }
  }
}

/// Each has its own plan of passes, among shorter ones that take other routes.
TEST_P(DeviceSegmentedSort, SortsLongSegmentsByRadixPasses) {
  for (const SortTypes types : sort_types()) {
    const std::size_t longest_merged = kernels::sort::longest_merged_segment(byte_width(types.key));
    Lengths lengths{longest_merged, longest_merged + 1, 0, 7, 700, 3000, 1'500'001};
    while (std::reduce(lengths.begin(), lengths.end()) <
           kernels::sort::min_items_for_radix_segments) {
      lengths.push_back(any_size(300'000));
    }
    if (types.value_bytes <= 8) {
      expect_segments_sorted(types, lengths,
                             std::array{Pattern::any_bits, Pattern::one_long_bucket}.at(below(2)));
    }
    if (types.value_bytes <= 24) {
      expect_segments_sorted(types, lengths, any_pattern());
    }
  }
}

TEST_P(DeviceSegmentedSort, LongRowsGetTheirIndices) {
  for (const SortTypes types : {SortTypes{KeyType::f32, 8}, SortTypes{KeyType::i16, 4}}) {
    const std::size_t longest_merged = kernels::sort::longest_merged_segment(byte_width(types.key));
    const std::size_t rows = kernels::sort::min_items_for_radix_segments / longest_merged;
    expect_rows_sorted(rows, longest_merged, Pattern::any_bits, types);
    expect_rows_sorted(rows, longest_merged + 1, Pattern::any_bits, types);
    for (unsigned pattern = 0; pattern < pattern_count; ++pattern) {
      expect_rows_sorted(1 + below(3), 150'001, static_cast<Pattern>(pattern), types);
    }
  }
}

/// Bins at the first count and at the second, the network, and digits, with crews of each size.
TEST_P(DeviceSegmentedSort, CrewsSortEachPatternOrLeaveItToTheNetwork) {
  for (unsigned pattern = 0; pattern < pattern_count; ++pattern) {
    for (const SortTypes types : sort_types()) {
      Lengths lengths(max_unlisted_segments + 1);
      std::generate_n(lengths.begin(), 12, [&] { return 250 + any_size(tile_keys - 250); });
      // So that the mean length is one for crews.
      lengths.back() =
          kernels::sort::longest_for_network(byte_width(types.key), is_float(types.key)) *
          lengths.size();
      if (types.value_bytes <= 8 && below(3) == 0) {
        expect_segments_sorted(types, lengths, static_cast<Pattern>(pattern));
      }
    }
  }
}

/// Each block takes several tiles, of which some defeat the repair.
TEST_P(DeviceSegmentedSort, IsRightWhenBlocksLoop) {
  for (const Pattern pattern :
       {Pattern::any_bits, Pattern::periodic_spikes, Pattern::crowd_and_outliers}) {
    Lengths lengths(20'000);
    std::ranges::generate(lengths, [&] { return any_size(3000); });
    lengths[7] = 3'000'001;
    expect_segments_sorted({KeyType::u32, 4}, lengths, pattern);
  }
}

TEST_P(DeviceSegmentedSort, RunsBesideAnotherStreamsKernel) {
  Lengths skewed(1000, 20);
  skewed[5] = 1'000'001;
  for (const Lengths& lengths :
       {Lengths(50'000, 160), Lengths(3, 400'000), Lengths(3, 800'000), skewed}) {
    beside_busy_blocks(
        [&] { expect_segments_sorted({KeyType::u32, 4}, lengths, Pattern::any_bits); });
  }
  beside_busy_blocks([&] { expect_rows_sorted(20, 50'000, Pattern::any_bits, {KeyType::f32, 8}); });
}

TEST_P(DeviceSegmentedSort, RunsInAGreenContext) {
  const GreenContext green(24);
  ASSERT_LE(usable_multiprocessors(), 24);
  expect_segments_sorted({KeyType::u32, 0}, Lengths(50'000, 160), Pattern::any_bits);
  expect_segments_sorted({KeyType::u32, 4}, Lengths(3, 400'000), Pattern::any_bits);
}

TEST_P(DeviceSegmentedSort, ADoubleBufferKeepsItemsOfNoSegmentCurrent) {
  const Array keys = upload("keys", Words{9, 3, 1, 2, 8, 5, 4, 7});
  const Array other = upload("other", Words(8, 0));
  const auto* offsets = upload("offsets", std::vector<std::int64_t>{1, 5, 4, 7}).as<std::int64_t>();
  const SortCall call{{KeyType::u32, 0}, 8, false, keys.data, other.data};
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return call.in_segments(scratch, bytes, {2, offsets, offsets + 2, true});
  });
  EXPECT_THAT(download<std::uint32_t>(keys), ElementsAre(9, 1, 2, 3, 8, 4, 5, 7));
}

/// A lane's stores may not overtake another's loads, wherever a segment lies among its warp's.
TEST_P(DeviceSegmentedSort, SortsTinySegmentsOfEveryType) {
  for (const SortTypes types : sort_types()) {
    for (int trial = 0; trial < 10; ++trial) {
      Lengths lengths(1000);
      std::ranges::generate(lengths, [&] { return strip_keys - (any_size(strip_keys + 1) - 1); });
      expect_segments_sorted(types, lengths, Pattern::any_bits);
    }
  }
}

TEST_P(DeviceSegmentedSort, RefusesScratchThatOverlapsAnArray) {
  for (const std::int64_t count : {3, 300}) {
    const auto offset_bytes = static_cast<std::size_t>(count) * sizeof(std::int64_t);
    void* const begins = allocate_with_room(offset_bytes);
    void* const ends = allocate_with_room(offset_bytes);
    const SortCall::Segments segments{count, static_cast<std::int64_t*>(begins),
                                      static_cast<std::int64_t*>(ends), count == 3};
    const Launch launch = [&](const SortCall& call, void* scratch, std::size_t& bytes) {
      return call.in_segments(scratch, bytes, segments);
    };
    expect_scratch_kept_apart(20'000, launch);
    const SortCall call{
        {KeyType::u32, 0}, 10, false, allocate_with_room(40), allocate_with_room(40)};
    expect_overlap_refused(std::bind_front(launch, call), begins, offset_bytes);
    expect_overlap_refused(std::bind_front(launch, call), ends, offset_bytes);
  }
  const SortCall rows{
      {KeyType::f32, 8},      100, false, allocate_with_room(400), allocate_with_room(400), nullptr,
      allocate_with_room(800)};
  expect_overlap_refused(
      [&](void* scratch, std::size_t& bytes) { return rows.in_rows(scratch, bytes, 2); },
      rows.values_out, 800);
}

TEST_P(DeviceSegmentedSort, KeysMayBeTheirOwnValuesUnlessBothAreSortedInPlace) {
  const auto zeros = [&](std::size_t bytes) { return allocate_with_room(bytes); };
  void* const both = zeros(400);
  const SortCall call{{KeyType::u32, 4}, 100, false, both, zeros(400), both, zeros(400)};
  const auto* const offsets = static_cast<std::int64_t*>(zeros(8));
  std::size_t bytes = 1024;
  void* const scratch = zeros(bytes);
  EXPECT_EQ(call.in_segments(scratch, bytes, {1, offsets, offsets, false}), cudaSuccess);
  EXPECT_EQ(call.in_segments(scratch, bytes, {1, offsets, offsets, true}), cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST_P(DeviceSegmentedSort, RowsOfAnyLengthGetTheirIndices) {
  for (int trial = 0; trial < 100 && !HasFailure(); ++trial) {
    const std::size_t length = any_size(50'000);
    expect_rows_sorted(any_size(200'000 / length), length, any_pattern());
  }
}

/// Small enough to run under compute-sanitizer's racecheck.
TEST_P(DeviceSegmentedSort, EachRouteTakesEachPattern) {
  for (unsigned number = 0; number < sort_types().size(); ++number) {
    const auto pattern = static_cast<Pattern>(number % pattern_count);
    Lengths lengths{5, 32, 70, 1030, 2100, tile_keys + 900};
    lengths.resize(number % 2 == 0 ? lengths.size() : max_unlisted_segments + 1, 3);
    expect_segments_sorted(sort_types()[number], lengths, pattern);
  }
  expect_segments_sorted({KeyType::u32, 4}, {2100}, Pattern::winners_together);
  expect_segments_sorted({KeyType::u32, 4}, {2100}, Pattern::crowd_and_outliers);
  expect_segments_sorted({KeyType::i64, 0}, {5000}, Pattern::two_fields);
  expect_rows_sorted(300, 800, Pattern::any_bits, {KeyType::i16, 4});
  expect_rows_sorted(2, 70'001, Pattern::any_bits, {KeyType::f32, 8});
  expect_rows_sorted(3, 30, Pattern::any_bits);
  expect_rows_sorted(3, 20, Pattern::zeros_and_nans);
  expect_rows_sorted(3, 150, Pattern::any_bits);
}

TEST_P(DeviceSegmentedSort, RunsInAGraphOnOffsetsThatChange) {
  constexpr std::int64_t n = 1 << 20;
  const Stream stream = make_stream();
  const Array in = allocate("in", KeyType::u32, n);
  const Array out = allocate("out", KeyType::u32, n);
  const SortCall call{{KeyType::u32, 0}, n, false, in.data, out.data, {}, {}, stream.get()};
  for (const std::size_t count : {10U, 3000U}) {
    const Array offsets = allocate("offsets", KeyType::i64, count + 1);
    const SortCall::Segments segments{static_cast<std::int64_t>(count), offsets.as<std::int64_t>(),
                                      offsets.as<std::int64_t>() + 1};
    std::size_t bytes = 0;
    ASSERT_EQ(call.in_segments(nullptr, bytes, segments), cudaSuccess);
    const Memory scratch(executor(), bytes);
    const GraphExec graph = capture_graph(stream.get(), [&] {
      EXPECT_EQ(call.in_segments(scratch.as(), bytes, segments), cudaSuccess);
    });
    ASSERT_NE(graph, nullptr);
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
      std::vector<std::uint64_t> bounds(count + 1);
      std::generate(bounds.begin() + 1, bounds.end(), [&] { return below(n / seed); });
      std::ranges::sort(bounds);
      bounds.back() = n;
      executor().copy(offsets.data, bounds.data(), offsets.bytes());
      generate(executor(), in, Distribution::uniform, seed);
      executor().synchronize();
      ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
      ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
      const Segments listed{offsets.as<std::uint64_t>(), offsets.as<std::uint64_t>(), count, n};
      EXPECT_THAT(check_order(executor(), out, {.bits = {0, 32}, .segments = listed}), IsEmpty());
      EXPECT_THAT(check_permutation(executor(), {in, {}, 0, listed}, {out, {}, 0, listed}),
                  IsEmpty());
    }
  }
}

TEST_P(DeviceSegmentedSort, TakesOffsetsPast2To32) {
  if (executor().available_bytes() < std::size_t{40} << 30) {
    GTEST_SKIP() << "needs 40 GiB on the GPU";
  }
  constexpr std::int64_t far = std::int64_t{1} << 32;
  constexpr std::int64_t n = far + 100'000;
  const Array in = allocate("in", KeyType::i16, n);
  const Array out = allocate("out", KeyType::i16, n);
  generate(executor(), in, Distribution::uniform, 1);
  for (const std::size_t count : {3U, 3000U}) {
    std::vector<std::int64_t> bounds{far - 50'000, far + 50'000, far + 51'000};
    bounds.resize(count + 1, far + 51'020);
    const auto* begins = upload("offsets", bounds).as<std::int64_t>();
    const SortCall call{{KeyType::i16, 0}, n, count == 3, in.data, out.data};
    with_scratch([&](void* scratch, std::size_t& bytes) {
      return call.in_segments(scratch, bytes,
                              {static_cast<std::int64_t>(count), begins, begins + 1, true});
    });
    for (std::size_t i = 0; i < 3; ++i) {
      const auto length = static_cast<std::size_t>(bounds[i + 1] - bounds[i]);
      const Array segment{"in", in.type, in.as<std::int16_t>() + bounds[i], length};
      const auto keys = download<std::int16_t>(segment);
      EXPECT_THAT(check_order(executor(), segment, {call.descending, {0, 16}}), IsEmpty());
      EXPECT_NE(keys.front(), keys.back());
    }
  }
}

TEST_P(DeviceSegmentedSort, TakesMoreThan2To31Segments) {
  if (executor().available_bytes() < std::size_t{40} << 30) {
    GTEST_SKIP() << "needs 40 GiB on the GPU";
  }
  // All are empty but the last of one batch, and the first of the next.
  constexpr std::size_t count = kernels::sort::batch_segments + 1;
  const Array offsets = allocate("offsets", KeyType::i64, count + 1);
  const std::array<std::int64_t, 2> last{3, 5};
  executor().fill(offsets.data, 0, offsets.bytes());
  executor().copy(offsets.as<std::int64_t>() + count - 1, last.data(), sizeof(last));
  const Array out = upload("out", Words(5, 0));
  const SortCall call{
      {KeyType::u32, 0}, 5, false, upload("in", Words{9, 7, 8, 2, 1}).data, out.data};
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return call.in_segments(scratch, bytes,
                            {count, offsets.as<std::int64_t>(), offsets.as<std::int64_t>() + 1});
  });
  EXPECT_THAT(download<std::uint32_t>(out), ElementsAre(7, 8, 9, 1, 2));
}

TEST_P(DeviceSegmentedSort, RefusesBadArgumentsAndDoesNothingForNoKeys) {
  auto* any = allocate("any", KeyType::u32, 4096).as<std::uint32_t>();
  const Memory scratch(executor(), 4096);
  const auto status_of = [&](std::int64_t n, std::int64_t count, void* out) {
    std::size_t bytes = 4096;
    return SortCall{{KeyType::u32, 0}, n, false, any, out}.in_segments(scratch.as(), bytes,
                                                                       {count, {}, {}});
  };
  EXPECT_EQ(status_of(-1, 1, any + 100), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(10, -1, any + 100), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(10, 1, any), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(101, 1, any + 100), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(1 << 20, 1, any + (1 << 20)), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(0, 5, nullptr), cudaSuccess);
  EXPECT_EQ(status_of(10, 0, any + 100), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

}  // namespace
}  // namespace cubscope
