#include "probe/framework_call.hpp"

#include <gmock/gmock.h>

#include "probe/attribution.hpp"

namespace cubscope {
namespace {

using Operator = FrameworkCall::Operator;

constexpr const char* stable_sort = "_ZN2at4_ops11sort_stable4callEv";
constexpr const char* plain_sort = "_ZN2at4_ops4sort4callEv";
constexpr const char* interpreter = "_PyEval_EvalFrameDefault";

std::string binder_of(const std::string& function) {
  const std::string name = "THPVariable_" + function;
  return concat("_ZN5torch8autogradL", name.size(), name, "EP7_objectS2_S2_");
}

FrameworkCall call_under(const std::vector<std::string>& symbols,
                         const std::vector<CodePlace>& python = {}) {
  std::vector<SourceFrame> frames;
  frames.reserve(symbols.size());
  for (const std::string& symbol : symbols) {
    frames.push_back({.symbol = symbol,
                      .module = symbol == interpreter ? "/bin/python3.12" : "/lib/libtorch.so"});
  }
  return framework_call_of(frames, python);
}

TEST(FrameworkCall, HasTheFunctionThatPythonCalled) {
  for (const char* function : {"sort", "argsort", "quantile"}) {
    const FrameworkCall call = call_under({stable_sort, plain_sort, binder_of(function)});
    EXPECT_EQ(call.function, concat("torch.", function));
    EXPECT_EQ(call.within, Operator::sort);
    EXPECT_TRUE(call.can_be_rerouted);
  }
  const FrameworkCall other =
      call_under({"_ZN2at4_ops19searchsorted_Tensor4callEv", binder_of("searchsorted")});
  EXPECT_EQ(other.within, Operator::other);
  EXPECT_FALSE(other.can_be_rerouted);
}

TEST(FrameworkCall, ATopKStaysOneWhileItSortsItsResults) {
  EXPECT_EQ(call_under({stable_sort, "_ZN2at4_ops4topk4callEv"}).within, Operator::topk);
}

TEST(FrameworkCall, ASortIntoOutCannotBeRerouted) {
  const FrameworkCall call =
      call_under({"_ZN2at4_ops18sort_values_stable4callEv", binder_of("sort")});
  EXPECT_EQ(call.within, Operator::sort);
  EXPECT_FALSE(call.can_be_rerouted);
}

TEST(FrameworkCall, ABoxedCallIsKnownByItsKernel) {
  const FrameworkCall call = call_under({"_ZN2at12_GLOBAL__N_117wrapper_CUDA_topkERKNS_6TensorE"});
  EXPECT_EQ(call.function, "torch.topk");
  EXPECT_TRUE(call.can_be_rerouted);
  EXPECT_FALSE(
      call_under({"_ZN2at12_GLOBAL__N_128wrapper_CUDA_topk_out_valuesEv"}).can_be_rerouted);
}

TEST(FrameworkCall, AnOperatorAboveTheInterpreterIsAnotherCall) {
  const FrameworkCall call = call_under({"_ZN2at4_ops6cumsum4callEv", binder_of("cumsum"),
                                         interpreter, stable_sort, binder_of("sort")});
  EXPECT_EQ(call.function, "torch.cumsum");
  EXPECT_EQ(call.within, Operator::other);
}

TEST(FrameworkCall, ABackwardPassIsMarked) {
  const char* const gradient = "_ZN2at4_ops24embedding_dense_backward4callEv";
  const FrameworkCall call = call_under({gradient, "_ZN5torch8autograd6Engine11thread_mainEv"});
  EXPECT_TRUE(call.is_backward);
  EXPECT_EQ(call.function, "aten::embedding_dense_backward");
  EXPECT_FALSE(call_under({gradient}).is_backward);
}

TEST(FrameworkCall, TheLineIsTheUsersAndAPackagesIsKeptBesideIt) {
  const CodePlace packages{"/env/site-packages/lm/sample.py", 5, "top_p"};
  const CodePlace users{"/home/a.py", 3, "step"};
  const FrameworkCall call = call_under({}, {packages, users, users});
  EXPECT_THAT(call.lines, ::testing::ElementsAre(users));
  EXPECT_EQ(call.in_package, packages);
  EXPECT_EQ(call_under({}, {users, packages}).in_package, std::nullopt);
  EXPECT_THAT(call_under({}, {packages}).lines, ::testing::ElementsAre(packages));
}

TEST(FrameworkCall, CuPysFunctionIsItsOutermostFrame) {
  const CodePlace sort{"/env/site-packages/cupy/_sorting/sort.py", 5, "sort"};
  const CodePlace median{"/env/site-packages/cupy/_statistics/meanvar.py", 5, "median"};
  const CodePlace users{"/home/cupy/_mine.py", 3, "sort"};
  EXPECT_EQ(call_under({}, {sort, users}).function, "cupy.sort");
  EXPECT_EQ(call_under({}, {sort, median, users}).function, "cupy.median");
  EXPECT_EQ(call_under({}, {users, users}).function, "");
}

}  // namespace
}  // namespace cubscope
