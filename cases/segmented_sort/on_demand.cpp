#include "cases/segmented_sort/problem.hpp"
#include "cases/sort_values.hpp"

// The variants of `segmented_sort` for any key, value and direction.

namespace cubscope::segmented_sort_on_demand {
namespace {

constexpr const char* cubs_header = "cub/device/device_segmented_sort.cuh";

Call segmented_call(const Params& params, const char* header, const char* function) {
  return sort_call(
      params, header, function,
      {{"int", "n"}, {"int", "segments"}, {"const int*", "begins"}, {"const int*", "ends"}});
}

Call general(const Params& params) {
  return segmented_call(params, cubs_header, "cub::DeviceSegmentedSort::Sort");
}

Call stable(const Params& params) {
  return segmented_call(params, cubs_header, "cub::DeviceSegmentedSort::StableSort");
}

Call radix(const Params& params) {
  Call call = segmented_call(params, "cub/device/device_segmented_radix_sort.cuh",
                             "cub::DeviceSegmentedRadixSort::Sort");
  call.operands.insert(call.operands.end(), {{"int", "begin_bit"}, {"int", "end_bit"}});
  return call;
}

Call fast(const Params& params) {
  return segmented_call(params, "kernels/device_segmented_sort.cuh",
                        "cubscope::DeviceSegmentedSort::Sort");
}

Binding bind(SegmentedSortProblem& problem, Trial& /*trial*/) {
  Binding binding =
      SortArrays{problem.keys_in, problem.values_in, problem.keys_out, problem.values_out}
          .binding();
  binding.words.insert({{"segments", problem.segments.count},
                        {"begins", word_of(problem.offsets.data)},
                        {"ends", word_of(problem.offsets.as<int>() + 1)},
                        {"begin_bit", 0},
                        {"end_bit", bit_width(problem.keys_in.type)}});
  return binding;
}

/// Both of CUB's are held to stability, since one policy serves either.
Binding bind_cubs(SegmentedSortProblem& problem, Trial& trial) {
  require_no_nan(trial, problem.keys_in);
  return {bind(problem, trial).words, problem.traits_of_cubs_sort()};
}

using Row = RegisterOnDemand<SegmentedSortProblem>;
[[maybe_unused]] const std::array rows{
    Row("cub", general, bind_cubs, SegmentedSortProblem::Keys::axis()),
    Row("cub_stable", stable, bind_cubs, SegmentedSortProblem::Keys::axis()),
    Row("cub_radix", radix, bind, SegmentedSortProblem::Keys::axis()),
    Row("fast", fast, bind, SegmentedSortProblem::AllKeys::axis()),
};

}  // namespace
}  // namespace cubscope::segmented_sort_on_demand
