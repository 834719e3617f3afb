#include "cases/segmented_sort/problem.hpp"
#include "kernels/device_segmented_sort.cuh"
#include "validators/each.cuh"

// The project's own segmented sort, given offsets or equally long rows.

namespace cubscope::segmented_sort_fast {
namespace {

void run(SegmentedSortProblem& problem, Trial& trial) {
  const int* offsets = problem.offsets.as<int>();
  const auto n = static_cast<int>(problem.keys_in.size);
  const auto count = static_cast<int>(problem.segments.count);
  problem.visit<SegmentedSortProblem::AllKeys>([&](auto... arrays) {
    trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
      if constexpr (sizeof...(arrays) == 2) {
        return DeviceSegmentedSort::SortKeys(scratch, bytes, arrays..., n, count, offsets,
                                             offsets + 1, trial.stream());
      } else {
        return DeviceSegmentedSort::SortPairs(scratch, bytes, arrays..., n, count, offsets,
                                              offsets + 1, trial.stream());
      }
    });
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
  TypeList<std::uint32_t, float, __half, __nv_bfloat16>::visit(
      problem.keys_in.type, [&]<class Key>(Key) {
        trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
          return DeviceSegmentedSort::SortRows(
              scratch, bytes, problem.keys_in.as<const Key>(), problem.keys_out.as<Key>(),
              problem.values_out.as<std::uint64_t>(), static_cast<std::int64_t>(rows),
              static_cast<std::int64_t>(length), trial.stream());
        });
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
