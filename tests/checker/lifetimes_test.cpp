#include <unistd.h>

#include <csignal>

#include "tests/checker/inspections.hpp"

// Graphs, pools, faults of the GPU and crashes of the host.

namespace cubscope {
namespace {

using testing::Not;

class Lifetimes : public Inspections {
 protected:
  /// The fake platform takes its one frame for a file and a line.
  const CallStack& at(int line) {
    return stacks_.emplace_back(CallStack{{"app.cu", static_cast<std::uintptr_t>(line)}});
  }

  static std::uintptr_t address_of(const void* data) {
    return reinterpret_cast<std::uintptr_t>(data);
  }

  Findings launch(const void* graph) {
    Findings findings;
    for (const TracedFinding& traced : checker().captured_calls().before_launch(graph)) {
      findings.push_back(traced.finding);
    }
    return findings;
  }

  /// Returns the address of its scratch.
  std::uintptr_t capture_sum(const void* graph, bool is_from_pool = false) {
    const Call call = over_values(Primitive::reduce, {1, 2});
    checker().allocations().allocated(address_of(call.scratch), needed_bytes, nullptr, at(1));
    if (is_from_pool) {
      checker().pool_blocks().allocated(address_of(call.scratch), needed_bytes, nullptr, own_line);
    }
    platform.capture = {1, false, graph};
    EXPECT_THAT(check(call), IsEmpty());
    platform.capture = {};
    return address_of(call.scratch);
  }

  StreamOrder::Moment queue(const char* kernel, int line,
                            StreamOrder::Stream stream = StreamOrder::default_stream,
                            bool leaves_mark = true) {
    const StreamOrder::Moment moment = checker().stream_uses().with_order(
        [&](StreamOrder& order) { return order.enqueued(stream); });
    checker().work_in_flight().queued({.origin = {kernel, &at(line)},
                                       .moment = moment,
                                       .mark = leaves_mark ? &marks_.at(moment.index) : nullptr});
    return moment;
  }

  void leave_mark(StreamOrder::Moment moment) {
    marks_.at(moment.index) = static_cast<std::uint32_t>(moment.tick);
  }

  Findings meet_fault(cudaError_t fault = cudaErrorIllegalAddress) {
    platform.inspection_status = fault;
    return check(over_values(Primitive::reduce, {1, 2}));
  }

  Finding explain(Crash crash) {
    crash.thread = gettid();
    return checker().crash_causes().explain(crash).finding;
  }

  const CallStack own_line{{"app.cu", 2}};

 private:
  std::list<CallStack> stacks_;
  std::array<std::uint32_t, 8> marks_{};
};

TEST_F(Lifetimes, AGraphsMemoryMustOutliveItsLaunches) {
  const std::uintptr_t scratch = capture_sum("graph");
  checker().captured_calls().add("executable", "graph");
  EXPECT_THAT(launch("executable"), IsEmpty());
  checker().allocations().freed(scratch, at(7));
  checker().allocations().allocated(scratch, 8, nullptr, at(8));
  EXPECT_THAT(launch("another"), IsEmpty());
  EXPECT_THAT(
      launch("executable"),
      only(error, Rule::pointer,
           "d_temp_storage was freed at app.cu:7, after the call was captured. What app.cu:8"));
  checker().captured_calls().forget("graph");
  EXPECT_THAT(launch("graph"), IsEmpty());
}

TEST_F(Lifetimes, AGraphsBlockMayRestInItsPoolOrGoToTheSameLine) {
  const std::uintptr_t block = capture_sum("graph", true);
  AllocationHistory& pool = checker().pool_blocks();
  pool.freed(block, at(3));
  EXPECT_THAT(launch("graph"), IsEmpty());
  pool.allocated(block, 8, nullptr, own_line);
  EXPECT_THAT(launch("graph"), IsEmpty());
  pool.allocated(block, 8, nullptr, at(4), true);
  EXPECT_THAT(launch("graph"), IsEmpty());
  pool.allocated(block, 8, nullptr, at(5));
  EXPECT_THAT(launch("graph"), only(warning, Rule::pointer, "belongs to app.cu:5 now"));
}

TEST_F(Lifetimes, APoolMustNotHandOnABlockThatIsInUse) {
  settings.level = Level::args;
  for (const bool waits : {true, false}) {
    Call first = over_values(Primitive::reduce, {1, 2});
    Call second = over_values(Primitive::reduce, {1, 2});
    first.stream = reinterpret_cast<cudaStream_t>(&first);
    second.stream = reinterpret_cast<cudaStream_t>(&second);
    // As its output, which is not compared with scratch otherwise.
    second.values_out.data = first.scratch;
    check(first);
    checker().stream_uses().with_order(
        [&](StreamOrder& order) { waits ? order.finished_all() : void(); });
    checker().stream_uses().handed_on(address_of(first.scratch), needed_bytes);
    EXPECT_THAT(check(second), waits ? testing::Matcher<const Findings&>(IsEmpty())
                                     : only(warning, Rule::stream, "handed the block on"));
  }
}

TEST_F(Lifetimes, AFaultIsOfTheFirstKernelThatLeftNoMark) {
  leave_mark(queue("the kernel first", 1));
  queue("the kernel second", 2);
  queue("the kernel third", 3);
  const Findings findings = meet_fault();
  ASSERT_THAT(findings, only(error, Rule::out_of_bounds, "Device::Call at app.cu:"));
  EXPECT_EQ(findings[0].api, "the kernel second");
  // Later calls fail for the same reason.
  EXPECT_THAT(meet_fault(), IsEmpty());
}

TEST_F(Lifetimes, AFaultAmongSeveralStreamsIsNotGuessed) {
  queue("the kernel one", 1, 10);
  queue("the kernel other", 2, 20);
  leave_mark(queue("the kernel done", 3, 30));
  EXPECT_THAT(meet_fault(cudaErrorAssert), only(error, Rule::crash,
                                                "not known in which of these: the kernel one at "
                                                "app.cu:1; the kernel other at app.cu:2."));
}

TEST_F(Lifetimes, WithoutMarksAllThatWasNotWaitedForIsSuspect) {
  queue("the kernel awaited", 1, 10, false);
  checker().stream_uses().with_order([](StreamOrder& order) { order.finished_all(); });
  queue("the kernel one", 2, 10, false);
  queue("the kernel other", 3, 10, false);
  EXPECT_THAT(meet_fault(), only(error, Rule::out_of_bounds,
                                 "these: the kernel one at app.cu:2; the kernel other at"));
}

TEST_F(Lifetimes, AFaultAfterAnErrorIsANote) {
  Call wrong = over_values(Primitive::reduce, {1, 2});
  wrong.values_out.data = nullptr;
  ASSERT_THAT(check(wrong), only(error, Rule::pointer, "is null"));
  EXPECT_THAT(meet_fault(), only(note, Rule::out_of_bounds, "the GPU has faulted"));
}

TEST_F(Lifetimes, AQueryNeedsNoCallOnceAnAllocationHasFailed) {
  Call query = over_values(Primitive::reduce, {1, 2});
  query.scratch = nullptr;
  check(query);
  checker().allocation_failed();
  EXPECT_THAT(ledger.conclusions(), IsEmpty());
  // The call itself, with the null that the allocation left.
  check(query);
  EXPECT_THAT(ledger.conclusions(), testing::SizeIs(1));
}

TEST_F(Lifetimes, AFaultOfUnseenWorkIsSaidToBe) {
  EXPECT_THAT(meet_fault(), only(error, Rule::out_of_bounds, "work that the checker did not see"));
}

TEST_F(Lifetimes, TheLedgerKnowsWhichCallIsUnderWay) {
  const auto threads = [&] { return ledger.calls().at(0).count; };
  std::uint64_t meanwhile = 0;
  check(over_values(Primitive::map, {1}), [&] { meanwhile = threads(); });
  EXPECT_EQ(std::pair(meanwhile, threads()), std::pair(1UL, 0UL));
}

TEST_F(Lifetimes, ACrashAtADeviceAddressNamesItsAllocationAndItsCall) {
  // The byte past the allocation must belong to no other.
  static const std::array<char, 512> block{};
  const std::array<const void*, 2> returned{nullptr, &block[8]};
  const std::uintptr_t address = address_of(returned[1]);
  checker().allocations().allocated(address - 8, 400, nullptr, at(5));
  Call call = over_values(Primitive::map, {1});
  call.returned_pointers = returned.data();
  check_at(9, call);
  const Finding read = explain({.signal = SIGSEGV, .address = address, .is_write = false});
  EXPECT_THAT(Findings{read},
              only(error, Rule::pointer,
                   "byte 8 of the 400 that app.cu:5 allocated. Device::Call at app.cu:9 returned"));
  EXPECT_THAT(explain({.signal = SIGSEGV, .address = address + 4}).message,
              Not(HasSubstr("returned")));
  checker().allocations().allocated(address - 8, 400, nullptr, at(6));
  EXPECT_THAT(explain({.signal = SIGSEGV, .address = address}).message, Not(HasSubstr("returned")));
  EXPECT_THAT(Findings{explain({.signal = SIGSEGV, .address = address + 392})},
              only(note, Rule::crash, "not known as the GPU's"));
}

TEST_F(Lifetimes, AnAbortIsAnErrorOnlyOverAnExceptionOfThrusts) {
  const auto abort_over = [&](const char* type, const char* what) {
    return Findings{explain({.signal = SIGABRT, .exception = Crash::Exception{type, what}})};
  };
  constexpr const char* thrusts = "thrust::THRUST_300001_SM_900_NS::system::system_error";
  checker().allocations().allocated(address_of(&own_line), 400, nullptr, at(5));
  checker().crash_causes().failed_to_free(&own_line, cudaErrorCudartUnloading);
  EXPECT_THAT(abort_over(thrusts, "CUDA free failed: cudaErrorCudartUnloading"),
              only(error, Rule::crash, "400 bytes that were allocated here are freed at exit"));
  EXPECT_THAT(abort_over(thrusts, "other"),
              only(error, Rule::crash, "(thrust::system::system_error: other)"));
  EXPECT_THAT(abort_over("std::out_of_range", "at"),
              only(note, Rule::crash, "std::out_of_range: at"));
  EXPECT_THAT(Findings{explain({.signal = SIGABRT})}, only(note, Rule::crash, "aborted"));
}

}  // namespace
}  // namespace cubscope
