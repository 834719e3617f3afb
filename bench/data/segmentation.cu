#include "bench/data/segmentation.hpp"

#include <algorithm>
#include <vector>

#include "bench/data/random.cuh"
#include "validators/each.cuh"

// Draws the lengths of segments on the host, and makes offsets or run keys of them on the executor.

namespace cubscope {
namespace {

std::uint64_t draw_length(LengthRange range, std::size_t /*items*/, Random random) {
  return range.shortest + (random.word() % (range.longest - range.shortest + 1));
}

std::uint64_t draw_length(SegmentShape shape, std::size_t items, Random random) {
  const auto between = [&](std::uint64_t shortest, std::uint64_t longest) {
    return draw_length(LengthRange{shortest, longest}, items, random);
  };
  switch (shape) {
    case SegmentShape::tiny:
      return between(1, 16);
    case SegmentShape::huge:
      return between(1 + (items / 8), 1 + (items / 8) + (items / 4));
    case SegmentShape::skewed:
      return random.zipf(18);
    case SegmentShape::empty:
      return random.word() % 4 != 0 ? 0 : between(1, 256);
    default:
      return between(1, 2048);
  }
}

void fill_offsets(Executor executor, Array offsets, Segments segments) {
  fill_each(executor, offsets,
            [=] CUBSCOPE_HOST_DEVICE(std::size_t s) { return segments.items_before[s]; });
}

void fill_run_keys(Executor executor, Array keys, Segments segments) {
  fill_each(executor, keys, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return key_of_segment(segments.locate(i).segment);
  });
}

}  // namespace

Segments make_segments(Workspace& workspace, std::size_t items, SegmentLengths lengths) {
  std::vector<std::uint64_t> bounds{0};
  for (const std::uint64_t length : workspace.given_segment_lengths()) {
    bounds.push_back(bounds.back() + length);
  }
  while (bounds.back() < items) {
    const Random random{~workspace.seed(), bounds.size()};
    const std::uint64_t length =
        std::visit([&](auto kind) { return draw_length(kind, items, random); }, lengths);
    bounds.push_back(std::min(bounds.back() + length, items));
  }
  if (const auto* shape = std::get_if<SegmentShape>(&lengths);
      shape != nullptr && *shape == SegmentShape::empty) {
    // Both ends are where an empty segment is most easily missed.
    bounds.insert(bounds.begin(), 0);
    bounds.push_back(items);
  }
  const Array list = workspace.reference("segments", KeyType::u64, bounds.size());
  workspace.executor().copy(list.data, bounds.data(), list.bytes());
  workspace.executor().synchronize();
  return {list.as<std::uint64_t>(), list.as<std::uint64_t>(), bounds.size() - 1, items};
}

Array offsets_input(Workspace& workspace, Segments segments) {
  const Executor executor = workspace.executor();
  return workspace.custom_input("offsets", KeyType::i32, segments.count + 1,
                                [=](Array array) { fill_offsets(executor, array, segments); });
}

Array run_keys_input(Workspace& workspace, Segments segments) {
  const Executor executor = workspace.executor();
  return workspace.custom_input("keys_in", KeyType::u32, segments.items,
                                [=](Array array) { fill_run_keys(executor, array, segments); });
}

Findings check_keys_of_runs(Executor executor, Array keys, Array count) {
  Findings findings = check_element(executor, count, 0, keys.size);
  append(findings, check_each(executor, keys, [] CUBSCOPE_HOST_DEVICE(std::size_t s) {
           return key_of_segment(s);
         }));
  return findings;
}

}  // namespace cubscope
