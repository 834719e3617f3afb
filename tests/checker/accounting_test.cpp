// What the checker did not look at is counted as such, with the reason.

#include <cmath>

#include "checker/inspections/inspection.hpp"
#include "probe/kernel_names.hpp"
#include "reports/model/checks.hpp"
#include "tests/support/fake_calls.hpp"

namespace cubscope {
namespace {

class Accounting : public FakeCalls {
 protected:
  Call float_sum(const std::vector<float>& items) {
    Call call = call_of(Primitive::reduce, std::ssize(items));
    call.values_in = buffer("d_in", items);
    call.values_out = buffer<float>("d_out", {3});
    call.operation = checked::Operation::sum;
    call.accumulator = type_of<float>();
    return call;
  }

  /// Empty if the result was validated.
  std::string reason_for(Call call) {
    const std::string api = concat("Device::Call", ++calls_);
    call.api = api.c_str();
    check(call);
    for (const auto tally : {Ledger::Tally::validated, Ledger::Tally::not_validated}) {
      for (const Ledger::Count& count : ledger.counts(tally)) {
        if (count.name == api) {
          return count.detail;
        }
      }
    }
    return "not counted";
  }

 private:
  int calls_ = 0;
};

TEST_F(Accounting, ANewerCubIsCheckedAndNamed) {
  Call call = float_sum({1, 2});
  call.cub_version = 300'501;
  EXPECT_EQ(reason_for(call), "");
  EXPECT_THAT(ledger.counts(Ledger::Tally::unknowns), testing::IsEmpty());
  call.cub_version = 300'600;
  EXPECT_EQ(reason_for(call), "");
  EXPECT_THAT(
      ledger.counts(Ledger::Tally::unknowns),
      testing::ElementsAre(testing::Field(&Ledger::Count::name, testing::HasSubstr("3.6.0"))));
}

TEST_F(Accounting, OnlyCallsOfCubInThrustsBackendsArePassedOn) {
  Call call = float_sum({1, 2});
  call.values_out = alias("d_out", call.values_in);
  call.site.file = "/cuda/include/thrust/system/cuda/detail/reduce.h";
  EXPECT_THAT(check(call), testing::IsEmpty());
  call.site.file = "src/thrust/sums.h";
  EXPECT_THAT(check(call), testing::Contains(testing::Field(&Finding::rule, Rule::overlap)));
}

TEST_F(Accounting, AResultIsValidatedOnlyIfAllOfItWasLookedAt) {
  EXPECT_EQ(reason_for(float_sum({1, 2})), "");
  EXPECT_THAT(reason_for(float_sum({1, NAN})), HasSubstr("a NaN"));
  EXPECT_THAT(reason_for(float_sum({})), HasSubstr("no items"));

  Call call = float_sum({1, 2});
  call.values_out = {"d_out"};
  EXPECT_THAT(reason_for(call), HasSubstr("an iterator"));

  call = float_sum({1, 2});
  call.operation = checked::Operation::custom;
  call.combine = functor<[](int a, int /*b*/) { return a; }>();
  EXPECT_THAT(reason_for(call), HasSubstr("an operator of your own on floats"));

  call = call_of(Primitive::select, 2);
  call.values_in = buffer("d_in", Ints{1, 2});
  call.flags = buffer("d_flags", Ints{1, 1});
  call.count_out = buffer("d_count", Ints{2});
  call.values_out = {"d_out"};
  EXPECT_THAT(reason_for(call), HasSubstr("an iterator")) << "only its count can be checked";

  platform.capture.id = 1;
  EXPECT_THAT(reason_for(float_sum({1, 2})), HasSubstr("graph"));
}

TEST_F(Accounting, UnknownMemoryIsNeitherReadNorBlamed) {
  const Call call = float_sum({1, 2});
  platform.allocations.end()[-2].kind = Allocation::Kind::unknown;
  EXPECT_EQ(reason_for(call), in_unknown_memory);
  EXPECT_THAT(announced, IsEmpty());
  EXPECT_EQ(platform.inspections, 0);
}

TEST_F(Accounting, AFunctorIsRunAgainOnlyIfItHasNoEffects) {
  static int calls = 0;
  constexpr auto differ = [](int a, int b) { return ++calls, a != b; };
  for (const Primitive primitive : {Primitive::merge_sort, Primitive::unique}) {
    Call call = call_of(primitive, 3);
    call.keys_in = buffer("d_keys_in", Ints{1, 2, 2});
    call.keys_out = buffer("d_keys_out", Ints(3));
    call.compare = functor<differ, false>();
    calls = 0;
    EXPECT_THAT(reason_for(call), HasSubstr("not shown to have no effects"));
    EXPECT_EQ(calls, 0);
    EXPECT_THAT(announced, IsEmpty());
    call.compare = functor<differ>();
    reason_for(call);
    EXPECT_NE(calls, 0);
  }
}

TEST_F(Accounting, CubIsBlamedOnlyForWhatIsUnderstood) {
  Call call = call_of(Primitive::select, 2);
  call.values_in = buffer("d_in", Ints{1, 2});
  call.flags = buffer("d_flags", Ints{1, 1});
  call.values_out = buffer("d_out", Ints{1, 0});
  call.count_out = buffer("d_count", Ints{2});
  EXPECT_THAT(check(call), only(Severity::error, Rule::cub_bug, "d_out[1]"));
  // An iterator of the user's may have written anywhere.
  call.count_out = {"d_count"};
  EXPECT_NE(reason_for(call), "");
  EXPECT_THAT(announced, IsEmpty());
}

TEST_F(Accounting, DenormalsMayCompareEqualToZero) {
  for (const float tiny : {1e-40F, 1e-30F}) {
    Call call = call_of(Primitive::unique, 2);
    call.keys_in = buffer<float>("d_in", {0, tiny});
    call.keys_out = buffer<float>("d_out", {0, 0});
    call.count_out = buffer("d_count", Ints{1});
    EXPECT_EQ(reason_for(call).find("denormals") != std::string::npos, tiny < 1e-38F);
    EXPECT_EQ(announced.empty(), tiny < 1e-38F);
  }
}

TEST_F(Accounting, ItemsThatAreConvertedAreNotCompared) {
  Call call = call_of(Primitive::select, 1);
  call.values_in = buffer<std::uint8_t>("d_in", {2});
  call.flags = buffer("d_flags", Ints{1});
  call.values_out = buffer<bool>("d_out", {true});
  call.count_out = buffer("d_count", Ints{1});
  EXPECT_THAT(reason_for(call), HasSubstr("change their type"));
  EXPECT_THAT(announced, IsEmpty());
}

TEST_F(Accounting, OnlyCubscopesOwnTroubleIsAFailure) {
  platform.inspection_status = cudaErrorIllegalAddress;
  EXPECT_THAT(reason_for(float_sum({1, 2})), HasSubstr("its context"));
  EXPECT_THAT(ledger.counts(Ledger::Tally::failures), IsEmpty());
  platform.inspection_status = cudaErrorNoKernelImageForDevice;
  EXPECT_THAT(reason_for(float_sum({1, 2})), HasSubstr("the checker's own"));
  EXPECT_THAT(ledger.counts(Ledger::Tally::failures).at(0).name, HasSubstr("NoKernelImage"));
}

TEST(Verdicts, ContainersAloneAreNoEvidenceBesideUncheckedCalls) {
  CheckSummary summary{.checked = true, .calls = {{"thrust::fill", 1, 1}}};
  summary.inner_calls = std::vector<NamedCount>{{"thrust::fill", 1}};
  EXPECT_EQ(summary.obstacle(), std::nullopt);
  summary.unchecked_kernels = std::vector<NamedCount>{{"cub::DeviceScanKernel", 1}};
  EXPECT_THAT(summary.obstacle().value_or(""), HasSubstr("only calls that Thrust made for itself"));
  summary.calls.push_back({"thrust::sort", 1, 1});
  EXPECT_EQ(summary.obstacle(), std::nullopt);
  summary.failures = std::vector<NamedCount>{{"no kernels", 1}};
  EXPECT_THAT(summary.obstacle().value_or(""), HasSubstr("not complete: no kernels"));
}

TEST(KernelNames, OnlyTheFunctionsOwnNamespaceCounts) {
  EXPECT_EQ(library_kernel_name("_ZN3cub17CUB_300001_SM_9006detail4scan16DeviceScanKernelIiEEvv"),
            "cub::DeviceScanKernel");
  EXPECT_EQ(library_kernel_name("_ZN14at_cuda_detail3cub18DeviceReduceKernelIiEEvv"),
            "cub::DeviceReduceKernel");
  EXPECT_EQ(library_kernel_name("_ZN3cub1V6detail8for_each13static_kernelIN6thrust1FEEEvv"),
            "cub::for_each::static_kernel for Thrust");
  for (const char* symbol : {"_Z4mineN3cub8NullTypeE", "_ZN3app4mineEN6thrust10device_ptrIiEE",
                             "plain", "_ZN3cub", "_ZN99999cub", "_ZN5scuba1fEv", ""}) {
    EXPECT_EQ(library_kernel_name(symbol), std::nullopt) << symbol;
  }
}

}  // namespace
}  // namespace cubscope
