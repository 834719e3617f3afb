#include "bench/data/generate.hpp"
#include "gpu/graph_capture.hpp"
#include "kernels/sort/plan.hpp"
#include "tests/kernels/sort_fixture.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

namespace plan = kernels::sort;

class DeviceSort : public SortFixture {
 protected:
  /// Keys, values, both or neither are sorted in place.
  void expect_whole_sorted(SortTypes types, std::size_t n, Pattern pattern) {
    const Trial trial{types,        n, pattern, {{0, static_cast<std::int64_t>(n)}}, below(2) == 0,
                      below(3) == 0};
    SCOPED_TRACE(concat("in place ", trial.keys_in_place, ' ', trial.values_in_place));
    expect_sorted(trial, &SortCall::whole);
  }

  static std::size_t first_radix_size(SortTypes types) {
    std::size_t n = plan::tile_keys;
    while (plan::route_for(n + 1, byte_width(types.key), 0) != plan::Route::radix) {
      n *= 2;
    }
    return n + 1;
  }

  static void expect_array_sorted(Array in, Array out, bool descending) {
    EXPECT_THAT(check_order(executor(), out, {descending, {0, bit_width(in.type)}}), IsEmpty());
    EXPECT_THAT(check_permutation(executor(), {in}, {out}), IsEmpty());
  }
};

INSTANTIATE_TEST_SUITE_P(, DeviceSort, testing::Values(Space::device), space_name);

TEST_P(DeviceSort, MatchesAStableSortOnRandomSizes) {
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
    expect_whole_sorted(any_types(), any_size(600'000), any_pattern());
  }
}

TEST_P(DeviceSort, IsRightOnBothSidesOfEachBoundary) {
  for (const SortTypes types : sort_types()) {
    const std::size_t item_bytes = std::max(byte_width(types.key), types.value_bytes);
    const std::size_t large_tiles = std::size_t{current_device().multiprocessors} *
                                    plan::digit_bins * plan::radix_items(item_bytes, false);
    for (const std::size_t first :
         {plan::one_block_keys(byte_width(types.key)) + std::size_t{1},
          plan::tile_keys + std::size_t{1}, plan::tile_threads + std::size_t{1},
          first_radix_size(types), large_tiles}) {
      expect_whole_sorted(types, first - 1, any_pattern());
      expect_whole_sorted(types, first, any_pattern());
    }
    expect_whole_sorted(types, large_tiles + 1, Pattern::any_bits);
  }
}

/// The number of passes decides which array each writes to.
TEST_P(DeviceSort, SortsWhicheverDigitsDiffer) {
  const std::size_t n = first_radix_size({KeyType::u32, 0});
  for (unsigned differing = 0; differing < 16; ++differing) {
    std::uint32_t mask = 0;
    for (unsigned digit = 0; digit < 4; ++digit) {
      mask |= ((differing >> digit) & 1) * (0xFFU << (8 * digit));
    }
    // One key is enough to make a digit differ.
    const bool is_rare = differing % 3 == 0;
    Words keys(n);
    std::ranges::generate(keys, [&] { return 0x12345678 ^ (is_rare ? 0 : random() & mask); });
    keys[below(n)] = 0x12345678 ^ mask;
    const Array in = upload("in", keys);
    std::ranges::sort(keys);
    for (const Array out : {allocate("out", in.type, n), in}) {
      const SortCall call{{in.type, 0}, std::ssize(keys), false, in.data, out.data};
      with_scratch([&](void* scratch, std::size_t& bytes) { return call.whole(scratch, bytes); });
      EXPECT_TRUE(download<std::uint32_t>(out) == keys) << differing << ' ' << out.name;
    }
  }
}

/// One leading digit and two; small tiles and large; buckets to merge, and runs with gaps.
TEST_P(DeviceSort, SortsTheBucketsThatLeadingDigitsLeave) {
  for (const SortTypes types : {SortTypes{KeyType::u32, 4}, SortTypes{KeyType::i64, 0}}) {
    for (const std::size_t n : {300'001U, 1'000'003U, 1'500'007U, 2'300'001U}) {
      for (const Pattern pattern :
           {Pattern::any_bits, Pattern::one_long_bucket, Pattern::two_fields}) {
        expect_whole_sorted(types, n, pattern);
      }
    }
  }
}

TEST_P(DeviceSort, MovesEqualKeysOrTheirValuesIfOnlyTheOthersAreInPlace) {
  const std::size_t n = first_radix_size({KeyType::u32, 4});
  for (const bool keys_in_place : {false, true}) {
    expect_sorted({{KeyType::u32, 4},
                   n,
                   Pattern::all_equal_extreme,
                   {{0, static_cast<std::int64_t>(n)}},
                   keys_in_place,
                   !keys_in_place},
                  &SortCall::whole);
  }
}

TEST_P(DeviceSort, RunsBesideAnotherStreamsKernel) {
  for (const std::size_t n : {50'000U, 2'000'000U}) {
    beside_busy_blocks([&] { expect_whole_sorted({KeyType::u32, 4}, n, Pattern::any_bits); });
  }
}

/// The stream is the green context's, though another context is current.
TEST_P(DeviceSort, RunsOnTheStreamOfAGreenContext) {
  const GreenContext green(8);
  const Stream stream = make_stream(cudaStreamNonBlocking);
  check_cuda(cudaSetDevice(0), "making the primary context current");
  for (const std::size_t n : {250'000U, 2'000'000U}) {
    expect_sorted({{KeyType::i64, 0}, n, Pattern::any_bits, {{0, static_cast<std::int64_t>(n)}}},
                  [&](SortCall call, void* scratch, std::size_t& bytes) {
                    executor().synchronize();
                    call.stream = stream.get();
                    const cudaError_t status = call.whole(scratch, bytes);
                    return status == cudaSuccess ? cudaStreamSynchronize(stream.get()) : status;
                  });
  }
}

TEST_P(DeviceSort, TakesScratchThatWasSizedForMoreKeys) {
  const std::size_t most = plan::max_in_small_tiles(4, current_device().multiprocessors) + 1;
  const SortCall largest{{KeyType::u32, 0}, static_cast<std::int64_t>(most)};
  ASSERT_EQ(largest.whole(nullptr, kept_scratch_bytes), cudaSuccess);
  for (const std::size_t n : {most, most - 1, std::size_t{50'000}, std::size_t{10}}) {
    expect_whole_sorted(largest.types, n, Pattern::any_bits);
  }
}

TEST_P(DeviceSort, RefusesScratchThatOverlapsAnArray) {
  for (const std::size_t n : {10U, 20'000U, 100'000U}) {
    expect_scratch_kept_apart(n, &SortCall::whole);
  }
}

/// Small enough to run under compute-sanitizer's racecheck.
TEST_P(DeviceSort, EachRouteTakesEachPattern) {
  for (unsigned number = 0; number < pattern_count; ++number) {
    expect_whole_sorted(sort_types()[(number + 3) % sort_types().size()],
                        number % 3 == 0 ? 9001 : 901, static_cast<Pattern>(number));
  }
  expect_whole_sorted({KeyType::f16, 1}, 20'001, Pattern::any_bits);
  expect_whole_sorted({KeyType::u32, 4}, first_radix_size({KeyType::u32, 4}), Pattern::heavy_ties);
  expect_whole_sorted({KeyType::u32, 4}, 150'001, Pattern::one_long_bucket);
  expect_whole_sorted({KeyType::i64, 0}, 100'001, Pattern::two_fields);
}

TEST_P(DeviceSort, TakesMoreThan2To32Keys) {
  if (executor().available_bytes() < std::size_t{40} << 30) {
    GTEST_SKIP() << "needs 40 GiB on the GPU";
  }
  constexpr std::int64_t n = (std::int64_t{1} << 32) + 12'345;
  const Array in = allocate("in", KeyType::i16, n);
  const Array out = allocate("out", KeyType::i16, n);
  // With equal keys, one bin counts past 2^32.
  for (const Distribution distribution : {Distribution::uniform, Distribution::equal}) {
    generate(executor(), in, distribution, 1);
    const SortCall call{{in.type, 0}, n, true, in.data, out.data};
    with_scratch([&](void* scratch, std::size_t& bytes) { return call.whole(scratch, bytes); });
    expect_array_sorted(in, out, true);
  }
}

TEST_P(DeviceSort, RunsInAGraphOnKeysThatChange) {
  const Stream stream = make_stream();
  for (const std::size_t n : {1000U, 50'000U, 1U << 21}) {
    const Array in = allocate("in", KeyType::u32, n);
    const Array out = allocate("out", KeyType::u32, n);
    SortCall call{{in.type, 0}, static_cast<std::int64_t>(n), false, in.data, out.data};
    call.stream = stream.get();
    std::size_t bytes = 0;
    ASSERT_EQ(call.whole(nullptr, bytes), cudaSuccess);
    const Memory scratch(executor(), bytes);
    const GraphExec graph = capture_graph(
        stream.get(), [&] { EXPECT_EQ(call.whole(scratch.as(), bytes), cudaSuccess); });
    ASSERT_NE(graph, nullptr);
    for (const Distribution distribution :
         {Distribution::small, Distribution::uniform, Distribution::equal}) {
      generate(executor(), in, distribution, 1);
      executor().synchronize();
      ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
      ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
      expect_array_sorted(in, out, false);
    }
  }
}

TEST_P(DeviceSort, RefusesBadArgumentsAndDoesNothingForNoKeys) {
  auto* any = allocate("any", KeyType::u32, 4096).as<std::uint32_t>();
  const Memory scratch(executor(), 4096);
  const auto status_of = [&](std::int64_t n, void* keys_out, void* values_out) {
    std::size_t bytes = 4096;
    return SortCall{{KeyType::u32, 4}, n, false, any, keys_out, any + 1000, values_out}.whole(
        scratch.as(), bytes);
  };
  EXPECT_EQ(status_of(-1, any, any + 1000), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(10, any + 1, any + 1000), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(10, any + 1000, any), cudaErrorInvalidValue);
  EXPECT_EQ(status_of(0, nullptr, nullptr), cudaSuccess);
  std::size_t too_few = 4096;
  EXPECT_EQ((SortCall{{KeyType::u32, 0}, 1 << 20, false, any, any}.whole(scratch.as(), too_few)),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

}  // namespace
}  // namespace cubscope
