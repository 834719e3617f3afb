#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "tuner/space.hpp"

// A table for each of CUB's algorithms.
//
// The scan, select and the radix sort wait for earlier tiles in their kernels. So that each wait
// ends, their blocks are whole warps, their delays are bounded, no load is through the read-only
// cache, and the radix sort keeps CUB's digits, on which its three kernels must agree.

namespace cubscope {
namespace {

using Values = std::vector<std::int64_t>;

constexpr std::int64_t warp = 32;

Values from_to(std::int64_t first, std::int64_t last, std::int64_t step = 1) {
  Values values;
  for (std::int64_t value = first; value <= last; value += step) {
    values.push_back(value);
  }
  return values;
}

/// The least that is enough, or else the largest.
std::int64_t covering(const Values& values, std::int64_t need) {
  return *std::lower_bound(values.begin(), values.end() - 1, need);
}

std::int64_t share_of_each(std::int64_t items, std::int64_t threads) {
  return (items + threads - 1) / threads;
}

/// 46 KiB, which leaves room for a kernel's other data.
bool fits_shared_memory(std::int64_t bytes) { return bytes <= 47'104; }

bool tile_fits(const Setting& at, const char* threads = "threads", const char* items = "items") {
  // CUB pads such a tile against bank conflicts.
  const bool is_padded = std::has_single_bit(static_cast<std::uint64_t>(at[items]));
  const std::int64_t bytes = at[threads] * at[items] * at.shape.item_bytes;
  return fits_shared_memory(bytes + (is_padded ? bytes / 32 : 0));
}

Knob block_load(const std::string& field) {
  return Knob::choice("load", {field}, "cub::BLOCK_LOAD_", {"DIRECT", "WARP_TRANSPOSE"});
}

Knob block_store(const std::string& field) {
  return Knob::choice("store", {field}, "cub::BLOCK_STORE_", {"DIRECT", "WARP_TRANSPOSE"});
}

Knob cache(std::vector<std::string> fields, std::vector<std::string> modifiers) {
  return Knob::choice("cache", std::move(fields), "cub::LOAD_", std::move(modifiers));
}

PolicySpace radix_sort() {
  return {
      .name = "RadixSort",
      .variants = {"sort/cub_radix"},
      .policy_type = "cub::RadixSortPolicy",
      .tuning_header = "cub/device/dispatch/tuning/tuning_radix_sort.cuh",
      .cubs_selector = "cub::detail::radix_sort::policy_selector_from_types<Key, Value, Count>",
      .knobs = {Knob::choice("algorithm", {"algorithm"}, "cub::RadixSortAlgorithm::", {"onesweep"}),
                Knob::number("threads", {"onesweep.threads_per_block"}, from_to(128, 640, 64)),
                Knob::number("items", {"onesweep.items_per_thread"}, from_to(3, 32)),
                Knob::choice("rank", {"onesweep.rank_algorithm"},
                             "cub::RADIX_RANK_MATCH_EARLY_COUNTS_", {"ANY", "ATOMIC_OR"}),
                Knob::number("parts", {"onesweep.rank_private_partitions"}, {1, 2, 4}),
                Knob::choice("scan", {"onesweep.scan_algorithm"}, "cub::BLOCK_SCAN_",
                             {"RAKING_MEMOIZE", "WARP_SCANS"})},
      .tiles = {{"threads", "items"}},
      .allows =
          [](const Setting& at) {
            // Each warp counts 256 digits in each part, and once more for the masks.
            const std::int64_t ranking = at["threads"] / 32 * (at["parts"] + 1) * 256 * 4;
            return at["algorithm"] == 0 && fits_shared_memory(ranking + 2048) &&
                   fits_shared_memory(at["threads"] * at["items"] * at.shape.item_bytes);
          },
      .starts =
          [](const Setting& cubs) {
            return cubs["algorithm"] == 0 ? std::vector<Changes>{}
                                          : std::vector<Changes>{{{"algorithm", 0}, {"parts", 1}}};
          },
      .other_inputs = {{"dist", "small"}, {"dist", "ascending"}},
      .per_file = 2,
  };
}

/// A pass starts before the last has ended, so none may load through the read-only cache.
PolicySpace merge_sort() {
  return {
      .name = "MergeSort",
      .variants = {"sort/cub_merge"},
      .policy_type = "cub::MergeSortPolicy",
      .tuning_header = "cub/device/dispatch/tuning/tuning_merge_sort.cuh",
      .cubs_selector = "cub::detail::merge_sort::policy_selector_from_types<Key*>",
      .knobs = {Knob::number("threads", {"threads_per_block"}, {64, 128, 256, 512, 1024}),
                Knob::number("items", {"items_per_thread"}, from_to(1, 31)),
                block_load("load_algorithm"), block_store("store_algorithm"),
                cache({"load_modifier"}, {"DEFAULT", "CA"})},
      .tiles = {{"threads", "items"}},
      .allows = [](const Setting& at) { return tile_fits(at); },
      .other_inputs = {{"dist", "small"}, {"dist", "ascending"}},
      .per_file = 5,
  };
}

// A segment goes to the first of three tiles that holds it: a part of a warp's, a warp's, or else
// to a block's radix sort, which costs as much for a short segment as for a whole tile.

const Values& warp_items() {
  static const Values items{2, 3, 4, 5, 7, 8, 9, 11, 13, 15, 16, 17, 19, 21, 23, 25, 29, 33};
  return items;
}

const Values& block_items() {
  static const Values items = from_to(3, 31, 2);
  return items;
}

std::int64_t small_tile(const Setting& at) { return at["small_threads"] * at["small_items"]; }
std::int64_t medium_tile(const Setting& at) { return at["medium_threads"] * at["medium_items"]; }
bool uses_blocks(const Setting& at) { return at.shape.longest > medium_tile(at); }
bool uses_warps(const Setting& at) { return at.shape.shortest <= medium_tile(at); }

std::vector<Changes> segmented_sort_starts(const Setting& cubs) {
  const Shape& shape = cubs.shape;
  std::vector<Changes> starts;
  const auto add_warps = [&](std::int64_t threads, std::int64_t length, std::int64_t small_threads,
                             std::int64_t small_length) {
    // An odd number of items has no bank conflicts.
    const auto items = [](std::int64_t each) { return covering(warp_items(), each | 1); };
    starts.push_back({{"threads", 128},
                      {"medium_threads", threads},
                      {"medium_items", items(share_of_each(length, threads))},
                      {"small_threads", small_threads},
                      {"small_items", items(share_of_each(small_length, small_threads))}});
  };
  if (shape.median <= warp * warp_items().back()) {
    const std::int64_t threads = covering({4, 8, 16, 32}, share_of_each(shape.long_tail, 13));
    add_warps(threads, shape.long_tail, threads / 2, shape.long_tail / 2);
    add_warps(threads, shape.long_tail, threads / 2, shape.median);
    add_warps(threads, shape.long_tail, threads, shape.median);
  }
  if (shape.long_tail > warp * 13) {
    for (const std::int64_t threads : {128, 256}) {
      add_warps(32, warp * 13, 16, warp / 2 * 9);
      const std::int64_t items = covering(block_items(), share_of_each(shape.long_tail, threads));
      starts.back().insert(starts.back().end(),
                           {{"large_threads", threads}, {"large_items", items}});
    }
  }
  return starts;
}

PolicySpace segmented_sort() {
  const auto of_both = [](const char* field) {
    return std::vector{concat("medium_segment.", field), concat("small_segment.", field)};
  };
  return {
      .name = "SegmentedSort",
      .variants = {"segmented_sort/cub", "segmented_sort/cub_stable"},
      .policy_type = "cub::SegmentedSortPolicy",
      .tuning_header = "cub/device/dispatch/tuning/tuning_segmented_sort.cuh",
      .cubs_selector = "cub::detail::segmented_sort::policy_selector_from_types<Key, Value>",
      .knobs =
          {
              // One kernel sorts both the medium segments and the small.
              Knob::number("threads", of_both("threads_per_block"), {64, 128, 256}, uses_warps),
              Knob::number("medium_threads", {"medium_segment.threads_per_warp"}, {4, 8, 16, 32},
                           uses_warps),
              Knob::number("medium_items", {"medium_segment.items_per_thread"}, warp_items(),
                           [](const Setting& at) {
                             return at.shape.shortest <= warp * warp_items().back();
                           }),
              Knob::number("small_threads", {"small_segment.threads_per_warp"}, {2, 4, 8, 16, 32},
                           uses_warps),
              Knob::number("small_items", {"small_segment.items_per_thread"}, warp_items(),
                           uses_warps),
              Knob::choice("load", of_both("load_algorithm"), "cub::WARP_LOAD_",
                           {"DIRECT", "TRANSPOSE"}, uses_warps),
              Knob::choice("store", of_both("store_algorithm"), "cub::WARP_STORE_",
                           {"DIRECT", "TRANSPOSE"}, uses_warps),
              Knob::number("large_threads", {"large_segment.threads_per_block"},
                           {64, 128, 192, 256, 384, 512}, uses_blocks),
              Knob::number("large_items", {"large_segment.items_per_thread"}, block_items(),
                           uses_blocks),
              Knob::number("large_bits", {"large_segment.radix_bits"}, {4, 5, 6, 7}, uses_blocks),
          },
      .tiles = {{"medium_threads", "medium_items"},
                {"small_threads", "small_items"},
                {"large_threads", "large_items"}},
      .allows =
          [](const Setting& at) {
            const std::int64_t counters = at["large_threads"] * ((2 << at["large_bits"]) + 4);
            const std::int64_t items = std::max(at["medium_items"], at["small_items"]);
            return small_tile(at) <= medium_tile(at) && fits_shared_memory(counters) &&
                   tile_fits(at, "large_threads", "large_items") &&
                   fits_shared_memory(at["threads"] * (items + 1) * at.shape.item_bytes);
          },
      .starts = segmented_sort_starts,
      .other_inputs = {{"segments", "tiny"},
                       {"segments", "skewed"},
                       {"segments", "huge"},
                       {"dist", "small"}},
      .per_file = 1,
  };
}

/// What the scan and select share.
PolicySpace with_lookback(PolicySpace space, const char* algorithms, std::vector<Knob> more) {
  const Condition delays = [](const Setting& at) { return at["backoff"] != 0; };
  space.knobs = {
      Knob::choice("algorithm", {"algorithm"}, algorithms, {"lookback"}),
      Knob::number("threads", {"lookback.threads_per_block"}, {128, 192, 256, 320, 384, 512, 640}),
      Knob::number("items", {"lookback.items_per_thread"}, from_to(3, 32)),
      block_load("lookback.load_algorithm"),
      cache({"lookback.load_modifier"}, {"DEFAULT", "CA"}),
      Knob::choice("scan", {"lookback.scan_algorithm"}, "cub::BLOCK_SCAN_", {"WARP_SCANS"}),
      Knob::choice("backoff", {"lookback.lookback_delay.kind"}, "cub::LookbackDelayAlgorithm::",
                   {"no_delay", "fixed_delay", "exponential_backon"}),
      Knob::number("delay", {"lookback.lookback_delay.delay"}, {50, 200, 350, 600, 1000, 1600},
                   delays),
      Knob::number("latency", {"lookback.lookback_delay.l2_write_latency"},
                   {0, 250, 450, 700, 950, 1200})};
  std::ranges::move(more, std::back_inserter(space.knobs));
  space.tiles = {{"threads", "items"}};
  space.allows = [](const Setting& at) {
    return at["algorithm"] == 0 && at["threads"] > 0 && at["threads"] % 32 == 0 &&
           at["items"] > 0 && tile_fits(at);
  };
  return space;
}

PolicySpace scan() {
  return with_lookback(
      {.name = "Scan",
       .variants = {"scan/cub"},
       .policy_type = "cub::ScanPolicy",
       .tuning_header = "cub/device/dispatch/tuning/tuning_scan.cuh",
       .cubs_selector = "cub::detail::scan::policy_selector_from_types<const Item*, Item*, Item, "
                        "unsigned, cuda::std::plus<>>",
       // Where CUB takes another algorithm, its policy says nothing of this one.
       .starts =
           [](const Setting& cubs) {
             const Changes whole{{"algorithm", 0}, {"threads", 256}, {"items", 15},  {"load", 1},
                                 {"cache", 0},     {"scan", 0},      {"backoff", 1}, {"delay", 350},
                                 {"latency", 450}, {"store", 1}};
             return std::vector(cubs["algorithm"] == 0 ? 0 : 1, whole);
           },
       .per_file = 6,
       .adds_items = true},
      "cub::ScanAlgorithm::", {block_store("lookback.store_algorithm")});
}

PolicySpace selection() {
  return with_lookback(
      {.name = "Select",
       .variants = {"select/cub"},
       .policy_type = "cub::SelectPolicy",
       .tuning_header = "cub/device/dispatch/tuning/tuning_select_if.cuh",
       .cubs_selector = "cub::detail::select::policy_selector_from_types<const Item*, Flags, "
                        "Item*, std::int64_t, cub::SelectImpl::Select>",
       .other_inputs = {{"selectivity", "0.01"}, {"selectivity", "1"}},
       .per_file = 4},
      "cub::SelectAlgorithm::", {});
}

/// `passes` are the parts of the policy that get the knobs.
std::vector<Knob> reduction_knobs(const std::vector<const char*>& passes, Values threads) {
  const auto fields = [&](const char* field) {
    std::vector<std::string> all(passes.size());
    std::ranges::transform(passes, all.begin(),
                           [&](const char* pass) { return concat(pass, '.', field); });
    return all;
  };
  return {Knob::number("threads", fields("threads_per_block"), std::move(threads)),
          Knob::number("items", fields("items_per_thread"), {1, 2, 4, 8, 12, 16, 20, 24, 32}),
          Knob::number("vector", fields("vec_size"), {1, 2, 4}),
          Knob::choice("reduce", fields("reduce_algorithm"), "cub::BLOCK_REDUCE_",
                       {"WARP_REDUCTIONS", "RAKING"}),
          cache(fields("load_modifier"), {"DEFAULT", "LDG"})};
}

/// With fewer items CUB still loads a whole vector, from an address that is not aligned for it.
bool has_whole_vectors(const Setting& at) { return at["items"] >= at["vector"]; }

PolicySpace reduction() {
  return {
      .name = "Reduce",
      .variants = {"reduce/cub"},
      .policy_type = "cub::ReducePolicy",
      .tuning_header = "cub/device/dispatch/tuning/tuning_reduce.cuh",
      .cubs_selector =
          "cub::detail::reduce::policy_selector_from_types<Item, unsigned, cuda::std::plus<>>",
      .knobs = reduction_knobs({"multi_tile", "single_tile"}, {128, 256, 384, 512, 768, 1024}),
      .tiles = {{"threads", "items"}},
      .allows = has_whole_vectors,
      .per_file = 6,
      .adds_items = true,
  };
}

PolicySpace segmented_reduction() {
  std::vector<Knob> knobs = reduction_knobs({"large_reduce"}, {32, 64, 128, 256, 512, 1024});
  // One kernel has all three, though a call with offsets takes only the first.
  knobs.front().fields.insert(knobs.front().fields.end(), {"medium_reduce.threads_per_block",
                                                           "small_reduce.threads_per_block"});
  return {
      .name = "SegmentedReduce",
      .variants = {"segmented_reduce/cub"},
      .policy_type = "cub::SegmentedReducePolicy",
      .tuning_header = "cub/device/dispatch/tuning/tuning_segmented_reduce.cuh",
      .cubs_selector =
          "cub::detail::segmented_reduce::policy_selector_from_types<Item, int, cuda::std::plus<>>",
      .knobs = knobs,
      .tiles = {{"threads", "items"}},
      .allows = has_whole_vectors,
      .starts =
          [](const Setting& cubs) {
            const std::int64_t threads =
                covering({32, 64, 128, 256, 512, 1024}, cubs.shape.median / 32);
            const std::int64_t items = covering({1, 2, 4, 8, 16}, cubs.shape.median / threads / 2);
            return std::vector<Changes>{{{"threads", threads},
                                         {"items", items},
                                         {"vector", std::min(items, cubs["vector"])}}};
          },
      .other_inputs = {{"segments", "tiny"}, {"segments", "skewed"}, {"segments", "huge"}},
      .per_file = 5,
      .adds_items = true,
  };
}

PolicySpace histogram() {
  return {
      .name = "Histogram",
      .variants = {"histogram/cub"},
      .policy_type = "cub::HistogramPolicy",
      .tuning_header = "cub/device/dispatch/tuning/tuning_histogram.cuh",
      .cubs_selector =
          "cub::detail::histogram::policy_selector_from_types<Item, int, 1, 1, is_even>",
      .knobs = {Knob::number("threads", {"threads_per_block"}, from_to(128, 1024, 128)),
                Knob::number("items", {"pixels_per_thread"}, {2, 4, 6, 8, 10, 12, 16, 20, 24, 32}),
                Knob::number("vector", {"vec_size"}, {1, 2, 4}),
                cache({"load_modifier"}, {"DEFAULT", "LDG", "CA"}),
                Knob::choice("runs", {"rle_compress"}, "", {"false", "true"}),
                Knob::choice("bins", {"mem_preference"}, "cub::", {"SMEM", "GMEM", "BLEND"}),
                Knob::choice("stealing", {"use_work_stealing"}, "", {"false", "true"})},
      .tiles = {{"threads", "items"}},
      .allows = has_whole_vectors,
      .other_inputs = {{"dist", "equal"}, {"dist", "normal"}},
      .per_file = 3,
  };
}

}  // namespace

std::vector<PolicySpace>& policy_spaces() {
  static std::vector<PolicySpace> all{radix_sort(), merge_sort(), segmented_sort(),
                                      scan(),       reduction(),  segmented_reduction(),
                                      selection(),  histogram()};
  return all;
}

}  // namespace cubscope
