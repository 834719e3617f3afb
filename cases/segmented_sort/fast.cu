#include "cases/segmented_sort/problem.hpp"
#include "python/native/calls.h"
#include "validators/each.cuh"

// The project's own segmented sort, given offsets or equally long rows.

namespace cubscope::segmented_sort_fast {
namespace {

unsigned flags_of(const SegmentedSortProblem& problem) {
  return (problem.descending ? cubscope_descending : 0U) |
         (problem.values_in.present() ? cubscope_with_values : 0U);
}

void run(SegmentedSortProblem& problem, Trial& trial) {
  SegmentedSortProblem::AllKeys::require(problem.keys_in.type);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cubscope_sort_segments(
        scratch, &bytes, static_cast<int>(problem.keys_in.type), flags_of(problem),
        problem.keys_in.data, problem.keys_out.data, problem.values_in.as<std::uint32_t>(),
        problem.values_out.as<std::uint32_t>(), static_cast<std::int64_t>(problem.keys_in.size),
        static_cast<std::int64_t>(problem.segments.count), problem.offsets.as<int>(),
        trial.stream());
  });
}

void fill_columns(Executor executor, Array columns, std::size_t length) {
  fill_each(executor, columns, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return i % length; });
}

/// Its values are 64-bit indices in the row, as those of `torch.sort` are.
void run_rows(SegmentedSortProblem& problem, Trial& trial) {
  Workspace& workspace = trial.workspace();
  const std::size_t n = problem.keys_in.size;
  const std::size_t rows = problem.segments.count;
  const std::size_t length = rows == 0 ? 1 : n / rows;
  problem.values_in = workspace.reference("columns", KeyType::u64, n);
  problem.values_out = workspace.output("indices", KeyType::u64, n);
  fill_columns(workspace.executor(), problem.values_in, length);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cubscope_sort_rows(scratch, &bytes, static_cast<int>(problem.keys_in.type),
                              flags_of(problem), problem.keys_in.data, problem.keys_out.data,
                              static_cast<std::int64_t*>(problem.values_out.data),
                              static_cast<std::int64_t>(rows), static_cast<std::int64_t>(length),
                              trial.stream());
  });
}

Objection declines_rows(const Params& params) {
  const auto lengths = parse_count_or_range(params.text("segments"));
  const bool has_rows = lengths && lengths->front() == lengths->back() && lengths->back() != 0 &&
                        params.count("n") % lengths->back() == 0;
  return has_rows && params.text("values") != "none"
             ? std::nullopt
             : Objection("takes values, and segments of one length that divides n");
}

const RegisterVariant<SegmentedSortProblem> by_offsets({.name = "fast",
                                                        .api = "cubscope::DeviceSegmentedSort"},
                                                       run);
const RegisterVariant<SegmentedSortProblem> in_rows(
    {.name = "fast_rows",
     .api = "cubscope::DeviceSegmentedSort::SortRows",
     .declines = declines_rows},
    run_rows);

}  // namespace
}  // namespace cubscope::segmented_sort_fast
