// What the checker did not look at is counted as such, with the reason.

#include <cmath>

#include "probe/sites/kernel_names.hpp"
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
