#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <set>

#include "bench/data/generate.hpp"
#include "gpu/graph_capture.hpp"
#include "gpu/guarded_buffer.hpp"
#include "kernels/topk/plan.hpp"
#include "tests/kernels/kernel_fixture.hpp"
#include "tests/kernels/topk_call.hpp"
#include "validators/order.hpp"
#include "validators/topk.hpp"

namespace cubscope {
namespace {

using Raws = std::vector<std::uint64_t>;

std::uint64_t ordered_for(const TopKCall& call, std::uint64_t raw) {
  const std::uint64_t sign = sign_bit(call.type);
  if (!call.as_torch) {
    return ordered_bits(call.type, raw);
  }
  const std::uint64_t magnitude = raw & ~sign;
  if (magnitude > infinity_bits(call.type)) {
    return UINT64_MAX;
  }
  return raw == magnitude ? sign + magnitude : sign - 1 - magnitude;
}

/// The first k indices of a stable sort, in that order or, for an unsorted call, ascending.
Raws expected_indices(const TopKCall& call, const Raws& row) {
  Raws indices(row.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, {}, [&](std::size_t i) {
    return call.largest ? ~ordered_for(call, row[i]) : ordered_for(call, row[i]);
  });
  indices.resize(std::min(call.k, row.size()));
  if (!call.sorted) {
    std::ranges::sort(indices);
  }
  return indices;
}

kernels::topk::Plan plan_of(const TopKCall& call) {
  return kernels::topk::Planner{call.rows, call.n, call.k, byte_width(call.type), current_device()}
      .plan();
}

/// The value in the slots that a short row leaves.
std::uint64_t filler_of(const TopKCall& call) {
  const std::uint64_t sign = sign_bit(call.type);
  if (is_float(call.type)) {
    return infinity_bits(call.type) | (call.largest ? sign : 0);
  }
  return (is_signed_integer(call.type) ? sign : 0) ^
         (call.largest ? 0 : low_bits(bit_width(call.type)));
}

/// Calls that agree in this run the same code with the same team.
std::string kind_of(const TopKCall& call) {
  const kernels::topk::Plan plan = plan_of(call);
  const auto stages =
      std::ranges::find(plan.stages, 0, &kernels::topk::Stage::run_log2) - plan.stages;
  return concat(
      static_cast<int>(plan.route), ' ', std::bit_ceil(plan.threads), ' ', stages, ' ',
      plan.stored_stages, ' ',
      plan.route == kernels::topk::Route::held_rows ? plan.spans : unsigned{plan.spans > 1}, ' ',
      plan.keys_per_lane, ' ',
      plan.route == kernels::topk::Route::tiny_rows ? kernels::divide_up(call.n, 128) : 0);
}

class DeviceTopK : public KernelFixture {
 protected:
  /// With a direction, an order, a stride, an alignment and rows' lengths by chance.
  void expect_exact_somehow(TopKCall call, Pattern pattern) {
    call.largest = below(2) == 0;
    call.sorted = below(3) == 0;
    call.row_stride = below(2) == 0 ? call.n : call.n + below(9);
    expect_exact(call, pattern, below(2) == 0 ? 0 : below(8), below(3) == 0);
  }

  /// The input starts `lead` keys into its allocation, and ends with it. Rows repeat after three.
  /// By chance it asks for the indices alone.
  void expect_exact(TopKCall call, Pattern pattern, std::size_t lead = 0, bool ragged = false) {
    SCOPED_TRACE(concat(name_of(call.type), " rows ", call.rows, " n ", call.n, " k ", call.k,
                        " stride ", call.row_stride, " lead ", lead, " largest ", call.largest,
                        " sorted ", call.sorted, " as torch ", call.as_torch, " ragged ", ragged,
                        " pattern ", static_cast<int>(pattern), " plan ", kind_of(call)));
    std::vector<Raws> rows;
    std::vector<Raws> expected;
    std::vector<int> lengths;
    while (rows.size() < std::min<std::size_t>(call.rows, 3)) {
      rows.push_back(make_row(pattern, call.type, call.n, call.k, random));
      const auto n = static_cast<int>(call.n);
      lengths.push_back(ragged ? any_length(call) : n);
      const auto first = rows.back().begin();
      expected.push_back(expected_indices(call, {first, first + std::clamp(lengths.back(), 0, n)}));
    }
    while (lengths.size() < call.rows) {
      lengths.push_back(lengths[lengths.size() - 3]);
    }
    call.lengths = ragged ? upload("lengths", lengths).as<int>() : nullptr;
    const KeyType index_type =
        byte_width(call.type) == 4 && !call.as_torch && below(4) == 0 ? KeyType::i64 : KeyType::u32;
    const GuardedBuffer values(executor(), "values", call.type, call.rows * call.k);
    const GuardedBuffer indices(executor(), "indices", index_type, call.rows * call.k);
    const Memory input = lay_out(call, rows, lead);
    const bool has_values = below(4) != 0;
    launch(call, input.as() + (lead * byte_width(call.type)), has_values ? values.array() : Array{},
           indices.array());
    EXPECT_THAT(values.check_guards(), IsEmpty());
    EXPECT_THAT(indices.check_guards(), IsEmpty());

    const Raws got_values = has_values ? raws_of(values.array()) : Raws{};
    const Raws got_indices = raws_of(indices.array());
    for (std::size_t row = 0; row < call.rows; ++row) {
      const auto first = got_indices.begin() + static_cast<std::ptrdiff_t>(row * call.k);
      Raws got(first, first + std::ssize(expected[row % 3]));
      const Raws as_written = got;
      if (!call.sorted) {
        std::ranges::sort(got);
      }
      ASSERT_EQ(got, expected[row % 3]) << "row " << row;
      for (std::size_t slot = 0; slot < call.k; ++slot) {
        const std::size_t at = (row * call.k) + slot;
        const bool is_key = slot < got.size();
        if (has_values) {
          ASSERT_EQ(got_values[at], is_key ? rows[row % 3][as_written[slot]] : filler_of(call));
        }
        ASSERT_TRUE(is_key || got_indices[at] == low_bits(bit_width(index_type)));
      }
    }
  }

  void launch(const TopKCall& call, const void* keys, Array values, Array indices) {
    with_scratch([&](void* scratch, std::size_t& bytes) {
      executor().synchronize();
      const cudaError_t status = call(scratch, bytes, keys, values.data, indices, on_stream);
      return status == cudaSuccess ? cudaStreamSynchronize(on_stream) : status;
    });
  }

  cudaStream_t on_stream = nullptr;

 private:
  int any_length(const TopKCall& call) {
    const std::array lengths{std::size_t{0}, below(call.k + 1), call.k,  any_size(call.n),
                             below(call.n),  call.n + below(3), SIZE_MAX};
    return static_cast<int>(lengths.at(below(lengths.size())));
  }

  /// What lies between the rows would win if it were read.
  static Memory lay_out(const TopKCall& call, const std::vector<Raws>& rows, std::size_t lead) {
    const std::size_t width = byte_width(call.type);
    const std::size_t size = lead + ((call.rows - 1) * call.row_stride) + call.n;
    const bool is_signed = is_float(call.type) || is_signed_integer(call.type);
    const std::uint64_t top = is_signed ? sign_bit(call.type) - 1 : ~std::uint64_t{0};
    const std::uint64_t bottom = is_float(call.type) ? ~std::uint64_t{0} : top + 1;
    std::vector<std::uint8_t> bytes(size * width);
    const Array staged{"", call.type, bytes.data(), size};
    for (std::size_t i = 0; i < size; ++i) {
      staged.set_raw(i, call.largest ? top : bottom);
    }
    for (std::size_t row = 0; row < call.rows; ++row) {
      for (std::size_t i = 0; i < call.n; ++i) {
        staged.set_raw(lead + (row * call.row_stride) + i, rows[row % 3][i]);
      }
    }
    Memory memory(executor(), bytes.size());
    executor().copy(memory.as(), bytes.data(), bytes.size());
    executor().synchronize();
    return memory;
  }

  static Raws raws_of(Array array) {
    std::vector<std::uint8_t> bytes = download<std::uint8_t>(array);
    array.data = bytes.data();
    Raws raws(array.size);
    for (std::size_t i = 0; i < array.size; ++i) {
      raws[i] = array.raw(i);
    }
    return raws;
  }
};

INSTANTIATE_TEST_SUITE_P(, DeviceTopK, testing::Values(Space::device), space_name);

TEST_P(DeviceTopK, MatchesAStableSortOnRandomShapes) {
  for (int trial = 0; trial < 1000 && !HasFailure(); ++trial) {
    const std::size_t n = any_size(300'000);
    const std::size_t rows = any_size(std::min<std::size_t>((1 << 21) / n, 10'000));
    expect_exact_somehow(
        {kernel_key_types.at(below(kernel_key_types.size())), rows, n, any_size(n)}, any_pattern());
  }
}

TEST_P(DeviceTopK, IsExactOnBothSidesOfEachChangeOfPlan) {
  std::set<std::string> seen;
  const auto walk = [&](TopKCall call, std::size_t TopKCall::* axis, std::size_t limit) {
    const auto at = [&](std::size_t value) {
      call.*axis = value;
      call.row_stride = call.n;
      return call;
    };
    for (std::size_t low = call.*axis; low < limit && !HasFailure();) {
      const std::string kind = kind_of(at(low));
      const auto values = std::views::iota(low + 1, std::min(limit, low + (low / 8)) + 2);
      low = *values.begin() +
            static_cast<std::size_t>(std::ranges::partition_point(
                                         values, [&](auto v) { return kind_of(at(v)) == kind; }) -
                                     values.begin());
      const std::string next = kind_of(at(low));
      if (next != kind && low <= limit &&
          seen.insert(concat(name_of(call.type), kind, '>', next)).second) {
        expect_exact_somehow(at(low - 1), any_pattern());
        expect_exact_somehow(at(low), any_pattern());
      }
    }
  };
  for (const KeyType type : {KeyType::f32, KeyType::bf16, KeyType::i64}) {
    for (const std::size_t k : {1U, 32U, 300U, 2048U}) {
      walk({type, 1, k, k}, &TopKCall::n, 1 << 21);
      walk({type, 70, k, k}, &TopKCall::n, 1 << 17);
      walk({type, 4500, k, k}, &TopKCall::n, 4200);
      walk({type, 1, 40'000, k}, &TopKCall::rows, 300);
    }
    walk({type, 2, 100'000, 1}, &TopKCall::k, 100'000);
    walk({type, 1, 1100, 8}, &TopKCall::rows, 5000);
  }
  EXPECT_GT(seen.size(), 50);
}

/// Too many keys for the GPU's registers, so that each of the other routes is taken.
std::vector<TopKCall> calls_in_stages(KeyType type) {
  const std::size_t keys = std::size_t{1300} * kernels::topk::max_held_per_lane(byte_width(type)) *
                           current_device().multiprocessors;
  return {{type, (keys / 1030) + 1, 1030, 5},
          {type, (keys / 30'000) + 1, 30'000, 200},
          {type, 3, 600'001, 50},
          {type, 3, 600'001, 30'000}};
}

TEST_P(DeviceTopK, TakesPyTorchsOrderOfNansAndZerosOnEachRoute) {
  if (kernel_setting().starts_with("compute")) {
    GTEST_SKIP() << "that order is built only for this GPU";
  }
  for (const KeyType type : {KeyType::f32, KeyType::bf16}) {
    std::vector<TopKCall> calls = calls_in_stages(type);
    calls.insert(calls.end(), {{type, 9, 101, 70}, {type, 9, 3001, 3001}, {type, 3, 70'001, 2000}});
    for (TopKCall call : calls) {
      call.as_torch = true;
      for (const Pattern pattern : {Pattern::zeros_and_nans, Pattern::zeros_and_nans,
                                    Pattern::any_bits, Pattern::all_equal_extreme}) {
        expect_exact_somehow(call, pattern);
      }
    }
  }
}

/// Each block of a cluster has ties, and each number of them is wanted from one.
TEST_P(DeviceTopK, SharesTiesAmongTheBlocksOfARow) {
  for (const std::size_t k : {1U, 8191U, 8192U, 8193U, 65'537U, 131'071U, 131'072U}) {
    for (const Pattern pattern : {Pattern::all_equal_extreme, Pattern::heavy_ties}) {
      expect_exact_somehow({KeyType::f32, 2, 131'072, k}, pattern);
    }
  }
  // A block's counts reach 2^15.
  expect_exact({KeyType::u16, 2, 1 << 19, 300'000}, Pattern::all_equal_extreme);
}

TEST_P(DeviceTopK, EachRowMayHaveItsOwnLength) {
  for (int trial = 0; trial < 20 && !HasFailure(); ++trial) {
    const KeyType type = kernel_key_types.at(below(kernel_key_types.size()));
    std::vector<TopKCall> calls = calls_in_stages(type);
    calls = {calls.at(below(2)),       calls.at(2 + below(2)), {type, 1100, 700, 40},
             {type, 70, 30'000, 2048}, {type, 3, 200'001, 50}, {type, 3, 100'001, 30'000}};
    for (TopKCall call : calls) {
      call.largest = below(2) == 0;
      call.sorted = below(2) == 0;
      expect_exact(call, any_pattern(), below(4), true);
    }
  }
}

TEST_P(DeviceTopK, KeepsEveryCandidateWhenAllShareTheirLeadingBits) {
  for (const std::size_t n : {16384U, 16385U}) {
    for (const std::size_t rows : {1U, 300U}) {
      for (const std::size_t k : {1U, 100U, 2048U}) {
        expect_exact({KeyType::f32, rows, n, k}, Pattern::just_above_one);
      }
    }
  }
}

/// Small unsigned keys rank beside the padding of a row's end.
TEST_P(DeviceTopK, TakesNoPaddingWhenAllKeysAreWanted) {
  for (const std::size_t n : {101U, 1001U, 9001U, 33'001U, 100'001U, 600'001U}) {
    for (const KeyType type : {KeyType::u16, KeyType::u32, KeyType::u64}) {
      expect_exact({type, 2, n, n}, Pattern::ascending);
    }
  }
}

/// A thread has several groups of steps.
TEST_P(DeviceTopK, SiftsLongSpansForALargeK) {
  const std::size_t rows = (std::size_t{current_device().multiprocessors} / 2) + 1;
  for (unsigned pattern = 0; pattern < pattern_count; ++pattern) {
    const TopKCall call{std::array{KeyType::f32, KeyType::bf16, KeyType::i64}.at(pattern % 3), rows,
                        560'001, 25'000};
    ASSERT_GT(plan_of(call).row_steps, 8 * plan_of(call).spans);
    expect_exact(call, static_cast<Pattern>(pattern));
  }
}

/// But for a cluster, which needs several multiprocessors of one group.
TEST_P(DeviceTopK, RunsBesideAnotherStreamsKernel) {
  for (TopKCall call :
       {TopKCall{KeyType::f16, 3000, 100, 5}, TopKCall{KeyType::f16, 6000, 1030, 5},
        TopKCall{KeyType::f16, 300, 8001, 70}, TopKCall{KeyType::f16, 900, 9001, 70},
        TopKCall{KeyType::f16, 2, 1'000'001, 20}, TopKCall{KeyType::f16, 1, 1'000'001, 30'000}}) {
    call.sorted = true;
    beside_busy_blocks([&] { expect_exact(call, Pattern::any_bits); });
  }
}

/// The stream is the green context's, though another context is current.
TEST_P(DeviceTopK, TakesNoLargerClusterThanAGreenContextsStreamHas) {
  const GreenContext green(8);
  const Stream stream = make_stream(cudaStreamNonBlocking);
  check_cuda(cudaSetDevice(0), "making the primary context current");
  on_stream = stream.get();
  for (const std::size_t n : {20'000U, 131'072U, 500'000U}) {
    expect_exact({KeyType::f32, 1, n, 50}, Pattern::any_bits);
  }
}

TEST_P(DeviceTopK, TakesScratchThatWasSizedForALargerShape) {
  const TopKCall largest{KeyType::f32, 300, 70'000, 4000};
  for (const std::size_t k : {largest.k, std::size_t{50}}) {
    TopKCall sized = largest;
    sized.k = k;
    ASSERT_EQ(sized(nullptr, kept_scratch_bytes, nullptr, nullptr, {}, nullptr), cudaSuccess);
    for (const std::size_t rows : {1U, 20U, 43U, 100U}) {
      expect_exact({sized.type, rows, sized.n, k}, Pattern::any_bits);
      expect_exact({sized.type, rows, 40'000, any_size(k)}, Pattern::any_bits);
    }
  }
}

TEST_P(DeviceTopK, RefusesScratchThatOverlapsAnArray) {
  // Scratch may lie between two rows.
  TopKCall call{KeyType::f32, 2, 40'000, 10, 400'000};
  auto* const keys = static_cast<float*>(allocate_with_room(4 * (call.row_stride + call.n)));
  void* const values = allocate_with_room(80);
  void* const lengths = allocate_with_room(8);
  const Array indices{"indices", KeyType::u32, allocate_with_room(80), 20};
  call.lengths = static_cast<const int*>(lengths);
  const auto select = [&](void* scratch, std::size_t& bytes) {
    return call(scratch, bytes, keys, values, indices, nullptr);
  };
  expect_overlap_refused(select, keys, 4 * call.n);
  expect_overlap_refused(select, keys + call.row_stride, 4 * call.n);
  expect_overlap_refused(select, values, 80);
  expect_overlap_refused(select, indices.data, 80);
  expect_overlap_refused(select, lengths, 8);
}

/// Small enough to run under compute-sanitizer's racecheck.
TEST_P(DeviceTopK, EachRouteTakesEachPattern) {
  std::set<kernels::topk::Route> routes;
  const auto expect_on_route = [&](const TopKCall& call, Pattern pattern) {
    routes.insert(plan_of(call).route);
    expect_exact(call, pattern, below(2), below(3) == 0);
  };
  for (unsigned pattern = 0; pattern < pattern_count; ++pattern) {
    const KeyType type = std::array{KeyType::f32, KeyType::f16, KeyType::u64}.at(pattern % 3);
    for (const TopKCall& call : {TopKCall{type, 5, 101, 9, 101, false, true},
                                 TopKCall{type, 1, 3001, 70}, TopKCall{type, 1, 20'001, 9000}}) {
      expect_on_route(call, static_cast<Pattern>(pattern));
    }
  }
  // Ragged rows leave the sanitizer less to do.
  for (const TopKCall& call : calls_in_stages(KeyType::u64)) {
    routes.insert(plan_of(call).route);
    expect_exact(call, any_pattern(), below(2), true);
  }
  // Three stages, and a sort across tiles.
  expect_on_route({KeyType::f32, 1, 2'500'001, 20}, Pattern::any_bits);
  expect_on_route({KeyType::f32, 1, 3000, 2100, 3000, true, true}, Pattern::any_bits);
  EXPECT_EQ(routes.size(), 6);
}

TEST_P(DeviceTopK, TakesMoreThan2To31Keys) {
  if (executor().available_bytes() < std::size_t{12} << 30) {
    GTEST_SKIP() << "needs 12 GiB on the GPU";
  }
  const Array input = allocate("input", KeyType::bf16, UINT32_MAX);
  generate(executor(), input, Distribution::normal, 1);
  const std::uint16_t infinity = 0x7F80;
  executor().copy(input.as<std::uint16_t>() + UINT32_MAX - 1, &infinity, sizeof(infinity));
  // 2^32 - 1 = 65537 * 65535 = 16843009 * 255.
  for (const TopKShape shape : {TopKShape{1, UINT32_MAX, 2048}, TopKShape{1, UINT32_MAX, 50'000},
                                TopKShape{65537, 65535, 100}, TopKShape{16843009, 255, 3}}) {
    const Array values = allocate("values", input.type, shape.rows * shape.k);
    const Array indices = allocate("indices", KeyType::u32, values.size);
    launch({input.type, shape.rows, shape.n, shape.k, shape.n, true, true}, input.data, values,
           indices);
    EXPECT_THAT(check_topk(executor(), input, values, indices, shape), IsEmpty());
    EXPECT_THAT(check_order(executor(), values, {true, {0, 16}, shape.k}), IsEmpty());
  }
}

TEST_P(DeviceTopK, RunsInAGraphAgainAndAgain) {
  const Stream stream = make_stream();
  for (const TopKShape shape :
       {TopKShape{9, 100, 5}, TopKShape{200, 20'000, 50}, TopKShape{2, 131'072, 2048},
        TopKShape{1, 1 << 22, 50}, TopKShape{1, 1 << 20, 1 << 16}}) {
    const TopKCall call{KeyType::f32, shape.rows, shape.n, shape.k, shape.n, true, true};
    const Array input = allocate("input", call.type, shape.rows * shape.n);
    const Array values = allocate("values", call.type, shape.rows * shape.k);
    const Array indices = allocate("indices", KeyType::u32, values.size);
    std::size_t bytes = 0;
    ASSERT_EQ(call(nullptr, bytes, nullptr, nullptr, indices, nullptr), cudaSuccess);
    const Memory scratch(executor(), bytes);
    const GraphExec graph = capture_graph(stream.get(), [&] {
      EXPECT_EQ(call(scratch.as(), bytes, input.data, values.data, indices, stream.get()),
                cudaSuccess);
    });
    ASSERT_NE(graph, nullptr);
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
      generate(executor(), input, Distribution::normal, seed);
      executor().synchronize();
      ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
      ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
      EXPECT_THAT(check_topk(executor(), input, values, indices, shape), IsEmpty());
    }
  }
}

TEST_P(DeviceTopK, RefusesBadArgumentsAndDoesNothingForNoResults) {
  const Array any = allocate("any", KeyType::u32, 1024);
  const auto status_of = [&](const TopKCall& call, std::size_t bytes) {
    return call(any.data, bytes, nullptr, nullptr, {}, nullptr);
  };
  EXPECT_EQ(status_of({KeyType::f32, 1, 5, 6}, 4096), cudaErrorInvalidValue);
  EXPECT_EQ(status_of({KeyType::f32, 2, 5, 1, 4}, 4096), cudaErrorInvalidValue);
  EXPECT_EQ(status_of({KeyType::f32, 1, std::size_t{1} << 32, 1}, 4096), cudaErrorInvalidValue);
  EXPECT_EQ(status_of({KeyType::f32, std::size_t{1} << 31, 1, 1}, 4096), cudaErrorInvalidValue);
  EXPECT_EQ(status_of({KeyType::f32, 1, 1 << 28, 1}, 4096), cudaErrorInvalidValue);
  EXPECT_EQ(status_of({KeyType::f32, 0, 5, 1}, 4096), cudaSuccess);
  EXPECT_EQ(status_of({KeyType::f32, 3, 0, 0}, 4096), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

}  // namespace
}  // namespace cubscope
