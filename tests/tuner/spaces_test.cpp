#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "bench/compile/compiled_variant.hpp"
#include "bench/run/configuration_runner.hpp"
#include "core/cub_tunings.hpp"
#include "tests/support/on_both.hpp"
#include "tuner/search.hpp"
#include "tuner/subject.hpp"
#include "tuner/tuner.hpp"

// The real spaces and calls against a real CCCL, and on the GPU if there is one.

namespace cubscope {
namespace {

using ::testing::Not;

Configuration planned(const std::string& variant, std::vector<std::string> axes) {
  return make_plan(Registry::global(),
                   {.filter = concat('^', variant, '/'), .axes = std::move(axes)})
      .front();
}

TEST(Spaces, TheScorecardKnowsWhatCanBeTuned) {
  int tunable = 0;
  for (const auto& [name, family] : Registry::global().families()) {
    for (const auto& [variant_name, variant] : family.variants) {
      const bool has_space = can_be_tuned({&family, &variant});
      EXPECT_EQ(is_tunable(variant.api), has_space) << name << '/' << variant_name;
      tunable += has_space ? 1 : 0;
    }
  }
  EXPECT_EQ(tunable, 9);
}

TEST(Spaces, AShapeHasTheLengthsThatHoldTheItems) {
  const Shape shape =
      shape_of(planned("segmented_sort/cub", {"segments=100..400", "values=12", "n=2^20"}), 1);
  EXPECT_EQ(shape.item_bytes, 12);
  EXPECT_LE(shape.shortest, 100);
  EXPECT_NEAR(static_cast<double>(shape.median), 291, 8);
  EXPECT_GE(shape.long_tail, 395);
  EXPECT_EQ(shape.longest, 400);
}

TEST(Spaces, OnlyWhatTheBuildLacksNeedsCompiling) {
  EXPECT_FALSE(needs_compiling(planned("sort/cub_radix", {"type=f16", "values=u32"})));
  EXPECT_TRUE(needs_compiling(planned("sort/cub_merge", {"type=f16"})));
  EXPECT_TRUE(needs_compiling(planned("sort/cub_radix", {"type=f32", "direction=descending"})));
  EXPECT_TRUE(needs_compiling(planned("sort/cub_gather", {"values=32"})));
  // These could not run even so.
  EXPECT_FALSE(needs_compiling(planned("sort/cub_gather", {"values=2"})));
  EXPECT_FALSE(needs_compiling(planned("sort/cub_merge", {"type=f16", "bits=0..3"})));
  EXPECT_FALSE(needs_compiling(planned("sort/thrust", {"values=32"})));
}

/// Skips unless `CUBSCOPE_TUNING_CCCL` names a CCCL from 3.5 on.
class WithCccl : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* cccl = std::getenv("CUBSCOPE_TUNING_CCCL");
    if (cccl == nullptr) {
      GTEST_SKIP() << "CUBSCOPE_TUNING_CCCL is not set";
    }
    toolchain = find_toolchain(cccl, ".");
  }

  static void expect_to_compile(Compiler& compiler, const std::vector<Source>& sources) {
    compiler.submit(sources, sources.size());
    while (compiler.is_busy()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      compiler.poll();
    }
    for (const Source& source : sources) {
      EXPECT_EQ(compiler.error_of(compiler.entry_point(source)), "") << source.text;
    }
  }

  Toolchain toolchain;
};

struct Workload {
  const char* variant;
  std::vector<std::string> axes;
  int architecture;  ///< Without a GPU.
};

// NOLINTNEXTLINE(misc-multiple-inheritance): as GoogleTest has it.
class EachSpace : public WithCccl, public ::testing::WithParamInterface<Workload> {};

TEST_P(EachSpace, CubsPolicyIsReadAndItsNeighbourCompilesAsMeasuredAndAsPasted) {
  const Configuration configuration = planned(GetParam().variant, GetParam().axes);
  const PolicySpace& space = *space_of(configuration.family->name, configuration.variant->name);
  const auto gpu = gpu_present() ? std::make_unique<Gpu>(0) : nullptr;
  Compiler compiler(toolchain, gpu ? gpu->info().architecture() : GetParam().architecture);
  const SelectorCode code{space, on_demand_of(configuration)->call(configuration.params),
                          compiler.architecture()};
  const Policy cubs = code.cubs_policy(compiler);
  const std::vector<Policy> next = Search(space, shape_of(configuration, 1), cubs).propose(1);
  ASSERT_THAT(next, Not(IsEmpty())) << space.describe(cubs);

  const std::string pasted = code.to_paste(next.front(), "Pasted");
  const std::size_t selector = pasted.find("namespace tuned");
  const std::size_t blank = pasted.find("\n\n");
  Call call = code.call;
  call.definitions += pasted.substr(selector, blank - selector);
  call.headers.insert({"cuda/execution.tune.h", "cuda/memory_pool", "cuda/stream"});
  expect_to_compile(compiler, {code.variant(next.front()),
                               source_of(call, pasted.substr(blank) + "\nreturn cudaSuccess;")});
  if (gpu) {
    const Configuration tuned = compiled_as(configuration, code.variant(next.front()), compiler);
    EXPECT_EQ(run_configuration(tuned, {.profile = true}, {}, gpu.get()).entry.reason,
              validated_only);
  }
}

// Blackwell's scan and Turing's sort of bytes take other algorithms than those that are tuned.
INSTANTIATE_TEST_SUITE_P(
    , EachSpace,
    ::testing::Values(Workload{"sort/cub_radix", {"type=u8", "values=none"}, 75},
                      Workload{"sort/cub_merge", {"type=f16", "values=12"}, 90},
                      Workload{"segmented_sort/cub", {"values=u32", "segments=10..40"}, 89},
                      Workload{"scan/cub", {"type=f32"}, 100}, Workload{"reduce/cub", {}, 120},
                      Workload{"segmented_reduce/cub", {"segments=8..64"}, 90},
                      Workload{"select/cub", {"by=if"}, 80}, Workload{"histogram/cub", {}, 90}));

TEST_F(WithCccl, EachCallOnDemandCompiles) {
  if (gpu_present()) {
    GTEST_SKIP() << "test_on_demand.py runs them";
  }
  std::vector<Source> sources;
  for (const Configuration& one : make_plan(
           Registry::global(), {.filter = "^(sort|segmented_sort|segmented_reduce)/",
                                .axes = {"type=i64", "values=24", "direction=descending", "n=1",
                                         "segments=tiny", "bits=all", "dist=equal"}})) {
    if (needs_compiling(one)) {
      sources.push_back(source_of(on_demand_of(one)->call(one.params)));
    }
  }
  ASSERT_EQ(sources.size(), 12U);
  Compiler compiler(toolchain, 90);
  expect_to_compile(compiler, sources);
}

}  // namespace
}  // namespace cubscope
