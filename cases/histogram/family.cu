#include "cases/histogram/problem.hpp"
#include "validators/each.cuh"
#include "validators/histogram.hpp"

namespace cubscope {
namespace {

void fill_levels(Executor executor, Array levels, bool even) {
  const std::size_t bins = levels.size - 1;
  fill_each(executor, levels, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    // In thirds of a bin.
    const std::size_t place = (3 * i) - (even ? 0 : i % 2);
    if (is_float(levels.type)) {
      return raw_bits(0.25F + (static_cast<float>(place) / static_cast<float>(6 * bins)));
    }
    // Six eighths of the type's range; half that for i32, of which CUB refuses so wide a span.
    const std::uint64_t part = sign_bit(levels.type) / (levels.type == KeyType::i32 ? 8 : 4);
    return (is_signed_integer(levels.type) ? 0 - (3 * part) : part) + (2 * part / bins * place);
  });
}

Objection invalid_histogram(const Params& params) {
  return byte_width(params.type()) == 1 && params.count("bins") > 64
             ? Objection("a byte has too few values for so many bins")
             : std::nullopt;
}

const RegisterKnownBug wide_range("^histogram/cub/type:i16/levels:even/",
                                  cub_bugs::wide_histogram_range);
const RegisterKnownBug negative_bytes("^histogram/cub/type:i8/",
                                      cub_bugs::negative_histogram_bytes);

const RegisterFamily<HistogramProblem> histogram_family({
    .summary = "how many samples lie in each bin",
    .axes = {HistogramProblem::Samples::axis(),
             Axis::choice("levels", {"even", "range"}, "equal bins, or a list of their bounds"),
             Axis::choice("bins", {"64", "2048"}, "the larger number does not fit shared memory"),
             item_count_axis(), Axis::distributions()},
    .suites = {.quick = {"type=u32,i16 n=2^12,2^24"},
               .ci = {"type=u32,u8,i16,f32 n=2^24", "levels=range n=2^24"},
               .full = {"n=2^24", "type=u32,u8,i8,i16,i32,f32 levels=even,range n=2^16,2^26",
                        "type=u32,f32 levels=even,range bins=2048 n=2^26 dist=uniform,normal"}},
    .nonsense = invalid_histogram,
    .declines = declines_past_int,
});

}  // namespace

HistogramProblem::HistogramProblem(const Params& params, Workspace& workspace)
    : even(params.text("levels") == "even"),
      samples(workspace.input("samples", params.type(), params.count("n"), params.distribution())),
      levels(workspace.custom_input(
          "levels", samples.type, params.count("bins") + 1,
          [this, &workspace](Array array) { fill_levels(workspace.executor(), array, even); })),
      counts(workspace.output("counts", KeyType::i32, params.count("bins"))) {}

void HistogramProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("histogram", check_histogram(executor, samples, levels, counts));
}

}  // namespace cubscope
