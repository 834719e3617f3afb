#include <gtest/gtest.h>

#include <functional>

#include "kernels/common/ranking.hpp"
#include "kernels/topk/plan.hpp"
#include "tests/kernels/patterns.hpp"

namespace cubscope::kernels::topk {
namespace {

/// A T4, an A100, an RTX 4090, an H100 and a Jetson Orin.
constexpr std::array devices{Device{40, 64 << 10}, Device{108, 163 << 10}, Device{128, 99 << 10},
                             Device{132, 227 << 10}, Device{4, 163 << 10}};

void for_random_shapes(const std::function<void(const Planner&, const Plan&)>& expect) {
  Random random(1);
  // Half of the sizes are next to a power of two.
  const auto any_size = [&](std::size_t limit) {
    const std::size_t size = size_up_to(limit, random);
    const std::size_t near = (std::size_t{1} << ceil_log2(size)) + (random() % 3) - 1;
    return std::clamp<std::size_t>(random() % 2 == 0 ? size : near, 1, limit);
  };
  for (int trial = 0; trial < 200'000 && !testing::Test::HasFailure(); ++trial) {
    const std::size_t n = any_size(UINT32_MAX);
    const Planner shape{any_size(std::min<std::size_t>((std::size_t{1} << 37) / n, INT32_MAX)),
                        n,
                        any_size(n),
                        std::size_t{2} << (random() % 3),
                        devices.at(random() % devices.size()),
                        std::size_t{1} << (random() % 5)};
    expect(shape, shape.plan());
    EXPECT_FALSE(testing::Test::HasFailure())
        << "rows " << shape.rows << " n " << n << " k " << shape.k << " bytes " << shape.key_bytes
        << " on " << shape.device.multiprocessors;
  }
}

TEST(Planner, StagesKeepWhatTheKernelsAssume) {
  for_random_shapes([](const Planner& shape, const Plan& plan) {
    if (plan.route == Route::tiny_rows || plan.route == Route::held_rows ||
        plan.route == Route::large_k) {
      return;
    }
    const int vector_log2 = floor_log2(shape.vector_keys());
    const auto is_one_read = [&](int run_log2) {
      return run_log2 >= vector_log2 && run_log2 <= shape.longest_read_log2();
    };
    EXPECT_GE(divide_up(shape.n, std::size_t{1} << plan.stages[0].run_log2), shape.k);
    EXPECT_GE(std::size_t{plan.stages[0].runs} << plan.stages[0].run_log2, shape.n);
    for (int index = 0;; ++index) {
      ASSERT_LT(index, max_stages);
      const Stage& stage = plan.stages[index];
      EXPECT_EQ(stage.runs % shape.vector_keys(), 0);
      EXPECT_LE(stage.runs, plan.max_runs);
      if (stage.run_log2 == 0) {
        EXPECT_EQ(stage.stored, 0);
        break;
      }
      const Stage& next = plan.stages[index + 1];
      EXPECT_EQ(next.run_log2 + next.fan_log2, stage.run_log2);
      EXPECT_EQ(next.runs, shape.k << next.fan_log2);
      EXPECT_EQ(stage.stored != 0, index < plan.stored_stages);
      EXPECT_TRUE(is_one_read(next.stored != 0 ? next.fan_log2 : stage.run_log2));
    }
  });
}

TEST(Planner, TeamsAndGridsFitTheDevice) {
  for_random_shapes([](const Planner& shape, const Plan& plan) {
    EXPECT_LE(shape.rows * plan.spans, INT32_MAX);
    if (plan.route == Route::large_k || plan.route == Route::few_rows) {
      EXPECT_GE(std::size_t{plan.spans} << plan.span_log2, shape.n);
      EXPECT_GE(plan.span_log2, plan.stages[0].run_log2);
    }
    if (plan.route == Route::held_rows) {
      EXPECT_GE(std::size_t{plan.spans} * plan.threads * plan.keys_per_lane, shape.n);
      EXPECT_LE(plan.spans, shape.max_cluster_blocks);
      EXPECT_LE(plan.threads, max_team_threads);
      EXPECT_LE(plan.team_bytes + held_static_bytes, shape.device.shared_bytes);
    } else if (plan.route != Route::tiny_rows && plan.route != Route::large_k) {
      EXPECT_LE(plan.max_runs, 32 * plan.threads);
      EXPECT_LE(plan.threads, max_team_threads);
      EXPECT_LE(plan.team_bytes,
                plan.route == Route::short_rows ? 12 << 10 : shape.device.dynamic_shared_bytes());
    }
  });
}

TEST(Planner, ScratchIsAtMostAnEighthOfTheInputPlus64KiB) {
  for_random_shapes([](const Planner& shape, const Plan&) {
    if (shape.k <= 2048 && 64 * shape.k <= shape.n) {
      const std::size_t part = shape.device.shared_bytes == 64 << 10 ? 5 : 8;
      EXPECT_LE(shape.reserved_bytes() + 256,
                (shape.rows * shape.n * shape.key_bytes / part) + 65536);
    }
  });
}

TEST(Planner, ReservedScratchHoldsThePlanAndNeverFallsAsAShapeGrows) {
  Random random(3);
  for_random_shapes([&](const Planner& shape, const Plan& plan) {
    EXPECT_LE(plan.scratch_bytes, shape.reserved_bytes());
    for (const auto axis : {&Planner::rows, &Planner::n, &Planner::k}) {
      Planner smaller = shape;
      smaller.*axis -= size_up_to(shape.*axis, random) - 1;
      smaller.k = std::min(smaller.k, smaller.n);
      EXPECT_LE(smaller.reserved_bytes(), shape.reserved_bytes());
    }
  });
}

TEST(Planner, ShortRowsReserveNoScratch) {
  for (const Device& device : devices) {
    EXPECT_EQ((Planner{100'000, 4096, 100, 4, device}.reserved_bytes()), 0);
  }
}

TEST(Planner, OnHopperALargeInputIsReadAgainOnlyForKAbove2048) {
  for_random_shapes([](const Planner& shape, const Plan& plan) {
    if (shape.k <= 2048 && shape.device.shared_bytes == 227 << 10 &&
        shape.rows * shape.n * shape.key_bytes > 50 << 20) {
      EXPECT_NE(plan.route, Route::large_k);
    }
  });
}

template <class Bits>
void expect_the_order_of_a_radix_sort(KeyType type, bool largest) {
  const auto ranking = Ranking<Bits>::of(is_float(type), is_signed_integer(type), largest);
  Random random(2);
  std::vector<std::uint64_t> keys = make_row(Pattern::any_bits, type, 100, 0, random);
  std::ranges::copy(make_row(Pattern::zeros_and_nans, type, 100, 100, random), back_inserter(keys));
  for (const std::uint64_t a : keys) {
    ASSERT_LE(ranking(ranking.worst()), ranking(static_cast<Bits>(a)));
    const auto rank = ranking(static_cast<Bits>(a));
    ASSERT_EQ(ranking.hides_key(rank), is_float(type) && (a & ~sign_bit(type)) == 0);
    ASSERT_TRUE(ranking.hides_key(rank) || ranking.key_of(rank) == a);
    for (const std::uint64_t b : keys) {
      const Bits both[] = {static_cast<Bits>(a), static_cast<Bits>(b)};
      ASSERT_EQ(ranking.best_of(both), std::max(ranking(both[0]), ranking(both[1])));
      ASSERT_EQ(ranking(static_cast<Bits>(a)) > ranking(static_cast<Bits>(b)),
                ordered_bits(type, largest ? a : b) > ordered_bits(type, largest ? b : a))
          << name_of(type) << ' ' << a << ' ' << b;
    }
  }
}

TEST(Ranking, AsPyTorchsHasEveryNanLargestAndMinusZeroBelowZero) {
  constexpr std::uint16_t infinity = 0x7C00;
  constexpr std::uint16_t sign = 0x8000;
  std::vector<std::uint16_t> rising;
  for (unsigned magnitude = infinity + 1; magnitude-- != 0;) {
    rising.push_back(static_cast<std::uint16_t>(sign | magnitude));
  }
  for (std::uint16_t magnitude = 0; magnitude <= infinity + 1; ++magnitude) {
    rising.push_back(magnitude);
  }
  for (const bool largest : {true, false}) {
    const auto ranking = TorchRanking<std::uint16_t>::of(infinity, largest);
    for (std::size_t i = 0; i + 1 < rising.size(); ++i) {
      const auto rank = ranking(rising[i]);
      ASSERT_TRUE(largest ? rank < ranking(rising[i + 1]) : rank > ranking(rising[i + 1])) << i;
      ASSERT_FALSE(ranking.hides_key(rank));
      ASSERT_EQ(ranking.key_of(rank), rising[i]);
      ASSERT_LE(ranking(ranking.worst()), rank);
    }
    for (const std::uint16_t nan : std::array<std::uint16_t, 3>{0x7FFF, 0xFC01, 0xFFFF}) {
      EXPECT_EQ(ranking(nan), ranking(rising.back()));
      EXPECT_TRUE(ranking.hides_key(ranking(nan)));
      EXPECT_LE(ranking(ranking.worst()), ranking(nan));
    }
  }
  // Stored maxima are ranks already.
  EXPECT_EQ(TorchRanking<std::uint16_t>{}(0xFFFF), 0xFFFF);
  EXPECT_EQ(TorchRanking<std::uint16_t>{}.worst(), 0);
}

TEST(Ranking, FollowsTheOrderOfARadixSort) {
  for (const KeyType type : kernel_key_types) {
    for (const bool largest : {true, false}) {
      if (bit_width(type) == 16) {
        expect_the_order_of_a_radix_sort<std::uint16_t>(type, largest);
      } else if (bit_width(type) == 32) {
        expect_the_order_of_a_radix_sort<std::uint32_t>(type, largest);
      } else {
        expect_the_order_of_a_radix_sort<std::uint64_t>(type, largest);
      }
    }
  }
}

}  // namespace
}  // namespace cubscope::kernels::topk
