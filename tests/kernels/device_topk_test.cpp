#include <algorithm>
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

/// The first k indices of a stable sort, in that order or, for an unsorted call, ascending.
Raws expected_indices(const TopKCall& call, const Raws& row) {
  Raws indices(row.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, {}, [&](std::size_t i) {
    return call.largest ? ~ordered_bits(call.type, row[i]) : ordered_bits(call.type, row[i]);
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
      static_cast<int>(plan.route), ' ', plan.threads, ' ', stages, ' ', plan.stored_stages, ' ',
      plan.spans > 1, ' ',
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
  void expect_exact(TopKCall call, Pattern pattern, std::size_t lead = 0, bool ragged = false) {
    SCOPED_TRACE(concat(name_of(call.type), " rows ", call.rows, " n ", call.n, " k ", call.k,
                        " stride ", call.row_stride, " lead ", lead, " largest ", call.largest,
                        " sorted ", call.sorted, " ragged ", ragged, " pattern ",
                        static_cast<int>(pattern), " plan ", kind_of(call)));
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
        byte_width(call.type) == 4 && below(4) == 0 ? KeyType::i64 : KeyType::u32;
    const GuardedBuffer values(executor(), "values", call.type, call.rows * call.k);
    const GuardedBuffer indices(executor(), "indices", index_type, call.rows * call.k);
    const Memory input = lay_out(call, rows, lead);
    launch(call, input.as() + (lead * byte_width(call.type)), values.array(), indices.array());
    EXPECT_THAT(values.check_guards(), IsEmpty());
    EXPECT_THAT(indices.check_guards(), IsEmpty());

    const Raws got_values = raws_of(values.array());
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
        ASSERT_EQ(got_values[at], is_key ? rows[row % 3][as_written[slot]] : filler_of(call));
        ASSERT_TRUE(is_key || got_indices[at] == low_bits(bit_width(index_type)));
      }
    }
  }

  void launch(const TopKCall& call, const void* keys, Array values, Array indices) {
    with_scratch([&](void* scratch, std::size_t& bytes) {
      return call(scratch, bytes, keys, values.data, indices, nullptr);
    });
  }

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

TEST_P(DeviceTopK, EachRowMayHaveItsOwnLength) {
  for (int trial = 0; trial < 20 && !HasFailure(); ++trial) {
    const KeyType type = kernel_key_types.at(below(kernel_key_types.size()));
    for (TopKCall call : {TopKCall{type, 1100, 700, 40}, TopKCall{type, 2200, 1030, 5},
                          TopKCall{type, 70, 30'000, 2048}, TopKCall{type, 3, 300'001, 50},
                          TopKCall{type, 3, 100'001, 30'000}}) {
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
  for (const std::size_t n : {101U, 1001U, 9001U, 33'001U, 100'001U}) {
    for (const KeyType type : {KeyType::u16, KeyType::u32, KeyType::u64}) {
      expect_exact({type, 2, n, n}, Pattern::ascending);
    }
  }
}

/// A thread has several groups of steps.
TEST_P(DeviceTopK, SiftsLongSpansForALargeK) {
  const std::size_t rows = 2 * std::size_t{current_device().multiprocessors};
  for (unsigned pattern = 0; pattern < pattern_count; ++pattern) {
    const TopKCall call{std::array{KeyType::f32, KeyType::bf16, KeyType::i64}.at(pattern % 3), rows,
                        140'001, 25'000};
    ASSERT_GT(plan_of(call).row_steps, 8 * plan_of(call).spans);
    expect_exact(call, static_cast<Pattern>(pattern));
  }
}

TEST_P(DeviceTopK, RunsBesideAnotherStreamsKernel) {
  for (TopKCall call :
       {TopKCall{KeyType::f16, 3000, 100, 5}, TopKCall{KeyType::f16, 3000, 1030, 5},
        TopKCall{KeyType::f16, 300, 9001, 70}, TopKCall{KeyType::f16, 2, 1'000'001, 20},
        TopKCall{KeyType::f16, 1, 1'000'001, 30'000}}) {
    call.sorted = true;
    beside_busy_blocks([&] { expect_exact(call, Pattern::any_bits); });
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
    for (const TopKCall& call :
         {TopKCall{type, 5, 101, 9, 101, false, true}, TopKCall{type, 1, 9001, 70},
          TopKCall{type, 1, 70'001, 20}, TopKCall{type, 1, 40'001, 30'000}}) {
      expect_on_route(call, static_cast<Pattern>(pattern));
    }
  }
  // Rows enough for a warp each; three stages; and a sort across tiles.
  const std::size_t many = (16 * std::size_t{current_device().multiprocessors}) + 1;
  expect_on_route({KeyType::f32, many, 1030, 5}, Pattern::any_bits);
  expect_on_route({KeyType::f32, 1, 2'500'001, 20}, Pattern::any_bits);
  expect_on_route({KeyType::f32, 1, 3000, 2100, 3000, true, true}, Pattern::any_bits);
  EXPECT_EQ(routes.size(), 5);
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
  for (const TopKShape shape : {TopKShape{9, 100, 5}, TopKShape{200, 20'000, 50},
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
