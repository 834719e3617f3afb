#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "bench/run/build_info.hpp"
#include "bench/run/configuration_runner.hpp"
#include "cases/segmented_sort/problem.hpp"
#include "tests/support/on_both.hpp"

namespace cubscope {
namespace {

using Inspect = std::function<void(Problem&, Workspace&)>;

/// Launches once, and hands the right result over to be spoilt.
class OneLaunch : public Trial {
 public:
  OneLaunch(Workspace& workspace, Action then) : Trial(workspace), then_(std::move(then)) {}

 private:
  void validate_and_time(const Action& launch, const LaunchTraits& /*traits*/,
                         std::source_location /*site*/) override {
    workspace().restore();
    launch();
    workspace().finish_launch();
    then_();
  }

  Action then_;
};

class PlantedFaults : public OnBoth {
 protected:
  static Findings judge(const Problem& problem) {
    Verdict verdict;
    problem.check(executor(), verdict);
    return verdict.valid() ? Findings{} : verdict.findings;
  }

  static bool is_accepted(const Configuration& one) {
    return one.variant->space == GetParam() && !one.invalid &&
           !(one.variant->declines && one.variant->declines(one.params));
  }

  /// Solves each workload once, with its first variant that runs here. Returns how many it did.
  static int solve_each(const Request& request, const Inspect& inspect) {
    std::string solved;
    int count = 0;
    for (const Configuration& one : make_plan(Registry::global(), request)) {
      const std::string workload = one.family->name + workload_name(one.params.values);
      if (!is_accepted(one) || one.known_bug != nullptr || workload == solved) {
        continue;
      }
      SCOPED_TRACE(one.name);
      Workspace workspace(executor(), 1, 0);
      const auto problem = make_problem(one, workspace);
      OneLaunch trial(workspace, [&] {
        ASSERT_THAT(judge(*problem), IsEmpty());
        inspect(*problem, workspace);
        ++count;
      });
      try {
        one.variant->run(*problem, trial);
        solved = workload;
      } catch (const Declined&) {
        continue;
      }
    }
    return count;
  }

  /// The second highest bit: far beyond rounding in a float, and no mere sign of a zero.
  static void flip(Array array, std::size_t i) {
    const std::uint64_t raw = fetch_raw(executor(), array, i) ^ (sign_bit(array.type) >> 1);
    const std::size_t width = byte_width(array.type);
    executor().copy(array.as<char>() + (i * width), &raw, width);
    executor().synchronize();
  }

  static void spoil_each_output(Problem& problem, Workspace& workspace) {
    ASSERT_FALSE(workspace.outputs().empty());
    for (const Array output : workspace.outputs()) {
      ASSERT_NE(output.size, 0U) << output.name;
      for (const std::size_t i : {std::size_t{0}, output.size / 2, output.size - 1}) {
        flip(output, i);
        EXPECT_FALSE(judge(problem).empty()) << output.name << '[' << i << ']';
        flip(output, i);
      }
    }
  }

  static void rewrite(Array array, const std::function<void(Words&)>& change) {
    Words items = download<std::uint32_t>(array);
    change(items);
    executor().copy(array.data, items.data(), array.bytes());
    executor().synchronize();
  }

  static void spoil_segmented_sort(const std::function<void(SegmentedSortProblem&)>& spoil,
                                   Rule rule) {
    const Request request{.filter = "^segmented_sort/(host_std|cub_stable)/",
                          .axes = {"n=5001", "values=u32", "segments=medium", "dist=small"}};
    const int solved = solve_each(request, [&](Problem& problem, Workspace&) {
      spoil(static_cast<SegmentedSortProblem&>(problem));
      EXPECT_THAT(judge(problem), testing::Contains(testing::Field(&Finding::rule, rule)));
    });
    EXPECT_EQ(solved, 1);
  }
};
CUBSCOPE_ON_BOTH(PlantedFaults);

TEST_P(PlantedFaults, OneWrongElementOfAnyOutputOfAnyFamilyIsFound) {
  for (const auto& [name, family] : Registry::global().families()) {
    const Request request{
        .suite = Suite::full,
        .filter = concat('^', name, '/'),
        .axes = {"n=5001", "dist=uniform", "selectivity=0.3", "rows=3", "k=7", "tiles=3"}};
    // A variant that this CUB is too old for declines everything.
    const bool runs_here = std::ranges::any_of(make_plan(Registry::global(), request), is_accepted);
    EXPECT_EQ(solve_each(request, spoil_each_output) > 0, runs_here) << name;
  }
}

TEST_P(PlantedFaults, ASegmentedSortThatOnlyCopies) {
  spoil_segmented_sort(
      [](SegmentedSortProblem& sort) {
        executor().copy(sort.keys_out.data, sort.keys_in.data, sort.keys_in.bytes());
        executor().copy(sort.values_out.data, sort.values_in.data, sort.values_in.bytes());
      },
      Rule::order);
}

TEST_P(PlantedFaults, ASegmentedSortThatIgnoresTheSegments) {
  spoil_segmented_sort(
      [](SegmentedSortProblem& sort) {
        const Words keys = download<std::uint32_t>(sort.keys_in);
        rewrite(sort.keys_out, [](Words& items) { std::ranges::sort(items); });
        rewrite(sort.values_out, [&](Words& positions) {
          std::ranges::sort(positions, {}, [&](std::uint32_t i) { return std::pair(keys[i], i); });
        });
      },
      Rule::missing);
}

TEST_P(PlantedFaults, ASegmentedSortThatSwapsTies) {
  spoil_segmented_sort(
      [](SegmentedSortProblem& sort) {
        const Words keys = download<std::uint32_t>(sort.keys_out);
        const auto tie = std::ranges::adjacent_find(keys) - keys.begin();
        rewrite(sort.values_out, [&](Words& values) {
          std::iter_swap(values.begin() + tie, values.begin() + tie + 1);
        });
      },
      Rule::stability);
}

TEST_P(PlantedFaults, TheRightItemsInTheWrongOrder) {
  const Request request{.filter = "^(select|select_unique|partition|merge|batched_copy)/",
                        .axes = {"n=5001"}};
  const int solved = solve_each(request, [](Problem& problem, Workspace& workspace) {
    rewrite(std::ranges::max(workspace.outputs(), {}, &Array::size),
            [](Words& items) { std::swap(items.front(), items.back()); });
    EXPECT_FALSE(judge(problem).empty());
  });
  const bool lacks_device_merge =
      GetParam() != Space::host && strverscmp(cub_version().c_str(), "2.7.0") < 0;
  EXPECT_EQ(solved, lacks_device_merge ? 4 : 5);
}

}  // namespace
}  // namespace cubscope
