#include "checker/rules/block_reports.hpp"
#include "tests/support/fake_calls.hpp"

namespace cubscope {
namespace {

using enum Severity;

class ArgumentRules : public FakeCalls {
 protected:
  ArgumentRules() { settings.level = Level::args; }
  void TearDown() override { EXPECT_EQ(platform.inspections, 0); }

  Call copying(Primitive primitive, std::int64_t items = 8) {
    Call call = call_of(primitive, items);
    call.values_in = buffer("d_in", Ints(8));
    call.values_out = buffer("d_out", Ints(8));
    return call;
  }

  [[nodiscard]] std::vector<Severity> open_queries() const {
    std::vector<Severity> open;
    for (const Ledger::Entry& entry : ledger.conclusions()) {
      if (entry.condition == Ledger::Condition::unless_withdrawn) {
        open.push_back(entry.finding.severity);
      }
    }
    return open;
  }
};

TEST_F(ArgumentRules, OnlyAScanMayBeGivenOnePointerTwice) {
  for (const Primitive primitive :
       {Primitive::radix_sort, Primitive::merge_sort, Primitive::reduce, Primitive::select,
        Primitive::unique, Primitive::partition, Primitive::reduce_by_key, Primitive::scan}) {
    Call call = copying(primitive);
    EXPECT_THAT(check(call), IsEmpty());
    call.values_out = alias("d_out", call.values_in);
    EXPECT_THAT(check(call), primitive == Primitive::scan
                                 ? testing::Matcher<const Findings&>(IsEmpty())
                                 : only(error, Rule::overlap, "d_out"));
  }
}

TEST_F(ArgumentRules, OverlapIsByBytes) {
  Call call = copying(Primitive::scan, 4);
  call.values_out = alias("d_out", call.values_in, 4);
  EXPECT_THAT(check(call), IsEmpty());
  call.values_out = alias("d_out", call.values_in, 3);
  EXPECT_THAT(check(call), only(error, Rule::overlap, "by 4 bytes"));
  call.values_out = alias("d_out", call.values_in);
  call.values_out.stride = 8;
  EXPECT_THAT(check(call), only(error, Rule::overlap, "d_out"));
}

TEST_F(ArgumentRules, AFindingComesBeforeTheCallThatMayCrash) {
  Call call = copying(Primitive::partition);
  call.values_out = alias("d_out", call.values_in);
  std::size_t recorded_before = 0;
  check(call, [&] { recorded_before = ledger.entries().size(); });
  EXPECT_EQ(recorded_before, 1U);
}

TEST_F(ArgumentRules, RangesEndWithinTheirAllocations) {
  Call call = copying(Primitive::scan);
  call.values_out = buffer("d_out", Ints(7));
  EXPECT_THAT(check(call), only(error, Rule::out_of_bounds, "needs 8 items of 4 bytes"));
  call.primitive = Primitive::select;
  EXPECT_THAT(check(call), IsEmpty()) << "a selection may fit in less";
}

TEST_F(ArgumentRules, PointersAreOfAKindThatTheDeviceReaches) {
  using enum Allocation::Kind;
  Call call = copying(Primitive::scan);
  Allocation& output = platform.allocations.back();
  for (const auto& [kind, severity, text] :
       {std::tuple(host, error, "ordinary host memory"), std::tuple(shared_host, note, "most"),
        std::tuple(other_device, error, "of device 0"), std::tuple(nothing, error, "freed")}) {
    output.kind = kind;
    EXPECT_THAT(check(call), only(severity, Rule::pointer, text));
  }
  platform.capture.id = 1;
  EXPECT_THAT(check(call), IsEmpty()) << "a graph's allocation has no memory yet";
  call.values_out.data = nullptr;
  EXPECT_THAT(check(call), only(error, Rule::pointer, "d_out is null"));
}

TEST_F(ArgumentRules, AnArrayGoesOnOnlyFromOneReservationToAnother) {
  Call call = copying(Primitive::scan);
  Allocation second = platform.allocations.back();
  Allocation& first = platform.allocations.back();
  first.bytes = second.bytes = 16;
  second.begin = first.end();
  platform.allocations.push_back(second);
  const auto last_two = platform.allocations.end() - 2;
  for (const auto& [one, other] : {std::pair(false, true), {true, false}}) {
    last_two[0].may_continue = one;
    last_two[1].may_continue = other;
    EXPECT_THAT(check(call), only(error, Rule::out_of_bounds, "ends after 4"));
  }
  last_two[1].may_continue = true;
  EXPECT_THAT(check(call), IsEmpty());
}

TEST_F(ArgumentRules, APointerToItemsThatMayGoUnusedCanBeAnything) {
  Call call = copying(Primitive::select);
  platform.allocations.back().kind = Allocation::Kind::host;
  EXPECT_THAT(check(call), IsEmpty());
  call.primitive = Primitive::scatter;
  EXPECT_THAT(check(call), IsEmpty());
  call.primitive = Primitive::reduce_by_key;
  EXPECT_THAT(check(call), only(error, Rule::pointer, "d_out")) << "there is at least one run";
}

TEST_F(ArgumentRules, CountsAndBitsAreInRange) {
  Call call = copying(Primitive::radix_sort, -5);
  EXPECT_THAT(check(call), only(error, Rule::overflow, "negative"));
  call.items = {"num_items", (std::int64_t{1} << 32) + 1, 1};
  EXPECT_THAT(check(call), only(error, Rule::overflow, "makes it 1"));
  call.items.given = 1;
  call.keys_in = buffer("d_keys_in", Ints(8));
  call.has_bits = true;
  call.end_bit = 32;
  EXPECT_THAT(check(call), IsEmpty());
  call.keys_in = {"first"};
  EXPECT_THAT(check(call), IsEmpty()) << "keys behind an iterator have a width too";
  call.end_bit = 33;
  EXPECT_THAT(check(call), only(error, Rule::bit_range, "33"));
}

TEST_F(ArgumentRules, ScratchIsNeededDeclaredAndAllocated) {
  Call call = copying(Primitive::scan);
  declared_bytes = 4;
  EXPECT_THAT(check(call), only(error, Rule::temp_storage, "is 4, but the call needs 100"));
  EXPECT_EQ(status, cudaErrorInvalidValue);
  declared_bytes = 200;
  EXPECT_THAT(check(call), only(note, Rule::temp_storage, "has only 100 bytes"));
  call.scratch = static_cast<char*>(call.scratch) + 1;
  EXPECT_THAT(check(call), only(error, Rule::temp_storage, "has only 99 bytes"));
}

TEST_F(ArgumentRules, AQueryNeedsItsCallOnlyIfItLooksLikeOne) {
  const Call call = copying(Primitive::scan);
  Call query = call;
  query.scratch = nullptr;
  Call wild = query;
  wild.values_in.data = &wild;
  EXPECT_THAT(check(wild), IsEmpty());
  EXPECT_THAT(open_queries(), IsEmpty());
  check(query);
  EXPECT_THAT(open_queries(), ElementsAre(warning));
  check(call);
  EXPECT_THAT(open_queries(), IsEmpty());

  check(query);
  EXPECT_THAT(open_queries(), IsEmpty()) << "it only works out the layout again";

  query.values_out = buffer("d_out", Ints(8));
  check(query);
  Call other = copying(Primitive::reduce);
  other.api = "OtherDevice::Call";
  check(other);
  EXPECT_THAT(open_queries(), ElementsAre(note)) << "it may have sized a common scratch";
}

TEST_F(ArgumentRules, SomeCallsCannotBeCaptured) {
  settings.level = Level::data;
  platform.capture.id = 1;
  Call call = call_of(Primitive::segmented_sort, 8);
  call.segments = {"num_segments", 500, 500};
  EXPECT_THAT(check(call), IsEmpty());
  call.segments = {"num_segments", 501, 501};
  EXPECT_THAT(check(call), only(error, Rule::stream, "synchronises"));
  platform.capture = {.beside_capture = true};
  EXPECT_THAT(check(copying(Primitive::scan)), only(error, Rule::stream, "default stream"));
}

TEST_F(ArgumentRules, KnownBugsGoByVersionAndDevice) {
  Call call = copying(Primitive::merge_sort);
  call.cub_version = 300001;
  EXPECT_THAT(check(call), IsEmpty());
  platform.major_version = 9;
  EXPECT_THAT(check(call), only(note, Rule::cub_bug, "3.0.0 to 3.0.2"));
  call.cub_version = 300003;
  EXPECT_THAT(check(call), IsEmpty());
}

TEST_F(ArgumentRules, ScratchIsSharedOnlyInOrder) {
  StreamOrder& order = *checker().stream_uses().with_order([](StreamOrder& own) { return &own; });
  Call call = copying(Primitive::scan);
  std::array<char, 3> handles{};
  const auto handle = [&](std::size_t i) { return reinterpret_cast<cudaStream_t>(&handles.at(i)); };
  const auto stream = [&](std::size_t i) { return StreamOrder::identify(handle(i)); };
  const auto use_on = [&](cudaStream_t on) {
    call.stream = on;
    call.values_out = buffer("d_out", Ints(8));
    return check(call);
  };
  const auto unordered = only(warning, Rule::temp_storage, "Device::Call at app.cu:");
  const int event = 0;
  order.created(stream(0), false);
  order.created(stream(1), false);
  order.created(stream(2), true);

  order.recorded(&event, stream(0));
  use_on(handle(0));
  order.awaited(stream(1), &event);
  EXPECT_THAT(use_on(handle(1)), unordered) << "the event came too early";
  order.recorded(&event, stream(1));
  order.awaited(stream(0), &event);
  EXPECT_THAT(use_on(handle(0)), IsEmpty());
  order.finished(stream(1));
  EXPECT_THAT(use_on(cudaStreamLegacy), unordered) << "another stream was waited for";
  EXPECT_THAT(use_on(handle(2)), IsEmpty()) << "a blocking stream follows the default one";
  order.finished(stream(2));
  EXPECT_THAT(use_on(handle(0)), IsEmpty());
  checker().stream_uses().lose_track("cuLaunchHostFunc");
  EXPECT_THAT(use_on(handle(1)), IsEmpty());
  EXPECT_THAT(ledger.counts(Ledger::Tally::unknowns).at(0).name,
              HasSubstr("after cuLaunchHostFunc"));
}

TEST(BlockReports, NameBothShapesAndSpareCubsOwnKernels) {
  checked::BlockReport report{.fault = checked::BlockFault::shape,
                              .line = 7,
                              .declared = {16, 8, 1},
                              .launched = {32, 1, 1},
                              .file = "k.cu"};
  EXPECT_THAT(explain(report, site_of(report).value_or(CollectiveSite{})),
              breaks(Rule::block_shape, "16x8x1 threads, but the kernel was launched with 32"));
  std::string("/usr/include/cub/agent/agent_scan.cuh").copy(report.file, sizeof(report.file));
  EXPECT_FALSE(site_of(report));
}

}  // namespace
}  // namespace cubscope
