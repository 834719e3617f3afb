#include "validators/topk.hpp"

#include <cstdint>
#include <cuda/atomic>

#include "gpu/loops.cuh"
#include "validators/gather.cuh"

// Judges a top-k without computing one: k distinct items of a row are its largest if none that is
// left out exceeds the least of them.

namespace cubscope {
namespace {

template <class T>
using Atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

/// What the result took: a bit for each input item, and each row's least.
struct Taken {
  std::uint32_t* marks;
  std::uint64_t* least;

  /// False if the item was taken already.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool take(std::size_t row, std::size_t item,
                                               std::uint64_t ordered) const {
    constexpr auto relaxed = cuda::memory_order_relaxed;
    const std::uint32_t bit = 1U << (item % 32);
    Atomic<std::uint64_t>(least[row]).fetch_min(ordered, relaxed);
    return (Atomic<std::uint32_t>(marks[item / 32]).fetch_or(bit, relaxed) & bit) == 0;
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool has(std::size_t item) const {
    return ((marks[item / 32] >> (item % 32)) & 1U) != 0;
  }
};

}  // namespace

Findings check_topk(Executor executor, Array input, Array values, Array indices, TopKShape shape) {
  // The checks below follow the indices, so these must be sound first.
  Findings findings = check_gather(executor, input, shape.n, values, indices, shape.k);
  if (!findings.empty()) {
    return findings;
  }

  const std::size_t mark_bytes = ((input.size / 32) + 1) * sizeof(std::uint32_t);
  const Memory marks(executor, mark_bytes);
  const Memory least(executor, shape.rows * sizeof(std::uint64_t));
  const Taken taken{marks.as<std::uint32_t>(), least.as<std::uint64_t>()};
  executor.fill(taken.marks, 0, mark_bytes);
  executor.fill(taken.least, 0xFF, shape.rows * sizeof(std::uint64_t));

  // Mark what was taken, and find each row's least.
  const Hits repeats = find_all(executor, indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::size_t row = i / shape.k;
    return !taken.take(row, (row * shape.n) + indices.raw(i), values.ordered(i));
  });
  if (repeats.any()) {
    findings.push_back(make_finding(
        Rule::duplicate,
        concat(describe_element(executor, indices, repeats.first), " occurs more than once in row ",
               repeats.first / shape.k, " (", repeats.count, " repeats in all)."),
        "break ties by index, so that equal values keep indices of their own."));
  }

  const Hits left_out = find_all(executor, input.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return !taken.has(i) && input.ordered(i) > taken.least[i / shape.n];
  });
  if (left_out.any()) {
    findings.push_back(make_finding(
        Rule::missing,
        concat(describe_element(executor, input, left_out.first), " (row ",
               left_out.first / shape.n, ", index ", left_out.first % shape.n,
               ") is left out, but a smaller item is among the ", shape.k, " taken (",
               left_out.count, " such items)."),
        "take everything above the k-th value first, then fill up with items equal to it."));
  }
  return findings;
}

}  // namespace cubscope
