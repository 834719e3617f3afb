#include <algorithm>

#include "cases/topk/problem.hpp"
#include "validators/contents.hpp"
#include "validators/order.hpp"

// The family `topk`: its axes and suites, its inputs, and the check of each row's k largest.

namespace cubscope {

TopKProblem::TopKProblem(const Params& params, Workspace& workspace)
    : shape{params.count("rows"), params.count("n"), params.count("k")},
      input(workspace.input("input", params.type(), shape.rows * shape.n, params.distribution(),
                            shape.n)),
      values(workspace.output("values", input.type, shape.rows * shape.k)),
      indices(workspace.output("indices", key_type_of<Index>(), values.size)) {}

void TopKProblem::check(Executor executor, Verdict& verdict) const {
  if (word_sums.present()) {
    verdict.add("word-sum", check_word_sum(executor, input, word_sums));
    return;
  }
  verdict.add("top-k", check_topk(executor, input, values, indices, shape));
  if (sorted) {
    verdict.add("order",
                check_order(executor, values, {true, {0, bit_width(input.type)}, shape.k}));
  }
}

namespace {

Work topk_work(const Params& params) {
  const auto key_bytes = static_cast<double>(byte_width(params.type()));
  const double taken = params.number("rows") * params.number("k");
  return {topk_items(params),
          (topk_items(params) * key_bytes) + (taken * (key_bytes + sizeof(TopKProblem::Index))),
          Ceiling::read};
}

Objection invalid_topk(const Params& params) {
  return params.count("k") > params.count("n") ? Objection("k is larger than n") : std::nullopt;
}

Objection topk_declines(const Params& params) {
  return limit_items(std::max(params.number("rows"), params.number("n")), INT32_MAX,
                     "in a row and as many rows");
}

const RegisterFamily<TopKProblem> topk_family({
    .summary = "the k largest of each row, with their indices",
    .axes = {TopKProblem::AllKeys::axis(), Axis::count("rows", 1024, 1, "the number of lists"),
             Axis::count("n", 65536, 0, "the length of each list"),
             Axis::count("k", 32, 0, "how many to take from each"), Axis::distributions("normal")},
    .suites =
        {
            .quick = {"rows=1,1024"},
            .ci = {"type=f32,u32 rows=1,64", "rows=64 k=256 dist=ascending,narrow", "rows=1024"},
            .full = {"type=f32,u32,i32 rows=1,16,256,1024 k=1,32,256",
                     "rows=64 dist=uniform,ascending,descending,equal,small,narrow,zipf,special",
                     "rows=1,16 n=2^20,2^24 k=32,1024", "rows=256 n=2^17 k=50,2048",
                     "rows=4096 n=256,1024,4096,16384 k=8,100",
                     "type=f16,bf16,u64,f64 rows=1,256 n=50257,2^17 k=50"},
        },
    .work = topk_work,
    .nonsense = invalid_topk,
    .declines = topk_declines,
    .on_input = {"k=1,32"},
    .figures = {{.kind = FigureSpec::Kind::winners,
                 .section = "Top-k winners",
                 .note =
                     "The fastest variant for each shape (rows × n) and k, with its multiple of "
                     "the time that only reading the input takes.",
                 .across = "k",
                 .down = {"rows", "n"}}},
});

}  // namespace
}  // namespace cubscope
