// What the checker follows between calls: work on streams, kernels' pointers, and pools.

#include "checker/rules/block_reports.hpp"
#include "checker/rules/kernel_pointers.hpp"
#include "checker/rules/pool_blocks.hpp"
#include "tests/support/fake_calls.hpp"

namespace cubscope {
namespace {

class Streams : public FakeCalls {
 protected:
  static constexpr StreamOrder::Stream side = 0x1000;

  Streams() {
    settings.level = Level::args;
    call.values_in = buffer("d_in", Ints(8));
    call.values_out = buffer("d_out", Ints(8));
    change([](StreamOrder& order) { order.created(side, false); });
  }

  void change(const std::function<void(StreamOrder&)>& step) {
    checker().stream_uses().with_order(step);
  }

  Findings kernel(StreamOrder::Stream stream, const Operand& operand, Access::Kind kind) {
    const auto address = reinterpret_cast<std::uintptr_t>(operand.data);
    const std::array accesses{Access{address, address + 1, kind}};
    Findings findings;
    for (const auto& race : checker().stream_uses().other_work(stream, "the kernel k", accesses)) {
      findings.push_back(race.finding);
    }
    return findings;
  }

  Call call = call_of(Primitive::scan, 8);
};

TEST_F(Streams, AProducerMustBeOrderedHoweverLongAgoItRan) {
  const int event = 0;
  kernel(side, call.values_in, Access::Kind::write);
  EXPECT_THAT(check(call), only(Severity::warning, Rule::stream,
                                "d_in, on the default stream, is also written by the kernel k"));
  change([&](StreamOrder& order) {
    order.recorded(&event, side);
    order.awaited(StreamOrder::default_stream, &event);
  });
  EXPECT_THAT(check(call), IsEmpty());
}

TEST_F(Streams, ReadersMayShareAndAConsumerIsLaidToTheCall) {
  kernel(side, call.values_in, Access::Kind::read);
  EXPECT_THAT(check(call), IsEmpty());
  EXPECT_THAT(kernel(side, call.values_in, Access::Kind::either),
              only(Severity::note, Rule::stream, "d_in"));
  const Findings late = kernel(side, call.values_out, Access::Kind::read);
  ASSERT_THAT(late, only(Severity::warning, Rule::stream, "d_out"));
  EXPECT_EQ(late.front().api, call.api);
  change([](StreamOrder& order) { order.finished(StreamOrder::default_stream); });
  EXPECT_THAT(kernel(side, call.values_out, Access::Kind::read), IsEmpty());
}

TEST_F(Streams, OneKernelOnEachStreamMayShareOutAnArray) {
  kernel(StreamOrder::default_stream, call.values_in, Access::Kind::write);
  kernel(side, call.values_in, Access::Kind::write);
  call.items = {"num_items", 4, 4};
  EXPECT_THAT(check(call), IsEmpty());
  call.items = {"num_items", 8, 8};
  EXPECT_THAT(check(call), only(Severity::warning, Rule::stream, "d_in"));
}

TEST_F(Streams, WhatMayBeTheEndOfAKernelsRangeIsNoSureAccess) {
  const Operand whole = buffer("", Ints(16));
  call.values_out = alias("d_out", whole, 8);
  const auto end = reinterpret_cast<std::uintptr_t>(call.values_out.data);
  const auto races_after = [&](std::uintptr_t previous) {
    const std::array accesses{Access{end, end + 1, Access::Kind::read, "", previous}};
    const auto races = checker().stream_uses().other_work(side, "the kernel k", accesses);
    EXPECT_EQ(races.size(), 1);
    return std::ranges::count(races, nullptr, &StreamUses::Race::unknown_since);
  };
  check(call);
  EXPECT_EQ(races_after(reinterpret_cast<std::uintptr_t>(whole.data)), 0);
  EXPECT_EQ(races_after(reinterpret_cast<std::uintptr_t>(call.values_in.data)), 1);
}

TEST(KernelPointers, GoByTheTypesOfTheParameters) {
  // k(const int*, float*, int, Params)
  const KernelPointers pointers("_Z1kPKiPfi6Params", {8, 8, 4, 16});
  std::array<std::uintptr_t, 5> words{0x7f0000001000, 0x7f0000002000, 0x7f0000003000, 5,
                                      0x7f0000004000};
  const std::array<void*, 4> parameters{words.data(), &words[1], &words[2], &words[3]};
  const auto is = [](std::uintptr_t begin, Access::Kind kind) {
    return testing::AllOf(testing::Field(&Access::begin, begin),
                          testing::Field(&Access::kind, kind));
  };
  EXPECT_THAT(pointers.accesses(parameters.data()),
              ElementsAre(is(words[0], Access::Kind::read), is(words[1], Access::Kind::either),
                          is(words[4], Access::Kind::either)));
  words[4] = 0;
  EXPECT_THAT(pointers.accesses(parameters.data()),
              ElementsAre(is(words[0], Access::Kind::read), is(words[1], Access::Kind::write)));
  EXPECT_EQ(pointers.description(), "the kernel k");
}

TEST(PoolBlocks, NarrowAnAllocationWhileItLasts) {
  const Allocation whole{Allocation::Kind::usable, 1000, 1000, 0, 7};
  PoolBlocks blocks;
  blocks.allocated(1100, 50, whole);
  EXPECT_EQ(blocks.narrow(1149, whole).end(), 1150);
  EXPECT_EQ(blocks.narrow(1150, whole).end(), 2000);
  blocks.freed(1100);
  EXPECT_EQ(blocks.narrow(1100, whole).kind, Allocation::Kind::nothing);
  EXPECT_EQ(blocks.narrow(1100, {Allocation::Kind::usable, 1000, 500, 0, 8}).end(), 1500)
      << "another allocation has the address now";
  blocks.allocated(1050, 200, whole);
  EXPECT_EQ(blocks.narrow(1100, whole).end(), 1250);
}

TEST(AllocationTable, KeepsTheLatestAndForgetsWhatIsFreed) {
  FakePlatform platform;
  AllocationTable table;
  const auto has = [&](std::uintptr_t begin) {
    return std::ranges::count(table.contents().ranges, begin,
                              &checked::KnownAllocations::Range::begin) == 1;
  };
  for (std::uintptr_t begin = 1000; begin <= 40'000; begin += 1000) {
    platform.allocations.push_back({Allocation::Kind::usable, begin, 100});
    table.admit(platform, begin + 50);
    table.admit(platform, 1000);
  }
  EXPECT_TRUE(has(1000) && has(40'000) && !has(2000));
  const std::uint64_t version = table.version();
  table.admit(platform, 40'001);
  EXPECT_EQ(table.version(), version);
  table.forget(40'000, 1);
  EXPECT_TRUE(!has(40'000) && table.version() != version);
}

}  // namespace
}  // namespace cubscope
