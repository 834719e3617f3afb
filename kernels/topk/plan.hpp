#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../common/scratch.hpp"
#include "../common/sizes.hpp"

// What the host decides for a call, and the kernels follow: a `Plan`, and the `Planner` that makes
// it.

namespace cubscope::kernels::topk {

constexpr unsigned max_team_threads = 1024;
constexpr unsigned span_threads = 512;
/// A thread starts this many loads before it uses the first.
constexpr unsigned loads_in_flight = 4;
constexpr unsigned tiny_keys_per_lane[] = {4, 8, 12, 16, 24, 32};
constexpr unsigned longest_tiny_row = 1024;
constexpr int max_stages = 10;

/// A row in registers takes this, or half where the GPU has threads to spare.
constexpr unsigned max_held_per_lane(std::size_t key_bytes) { return key_bytes == 8 ? 16 : 32; }
constexpr std::size_t held_static_bytes = 4 << 10;
/// For each block of a cluster.
constexpr std::size_t inbox_bytes = 1 << 10;

/// With four bins a thread, a digit has 11 bits.
constexpr unsigned radix_threads = 512;
constexpr unsigned radix_warps = radix_threads / warp_threads;
constexpr std::size_t filter_entry_bytes = 2;
constexpr std::size_t radix_digit_bytes = (std::size_t{16} * radix_threads) + 32;

constexpr int radix_digits(std::size_t key_bytes) {
  return static_cast<int>(divide_up(8 * key_bytes, 11));
}

enum class Route : std::uint8_t { tiny_rows, held_rows, short_rows, long_rows, few_rows, large_k };

/// One selection of k among the maxima of runs of keys.
struct Stage {
  int run_log2;
  int fan_log2;          ///< A run of the stage before has 2^this of these; 0 in the first.
  std::uint32_t runs;    ///< How many it selects among, padded to whole vectors.
  std::uint32_t stored;  ///< How many maxima of this length a row has in scratch; 0 for none.
  std::uint32_t offset;  ///< Where those start in the row's scratch.
};

struct Plan {
  Route route;
  unsigned threads;          ///< In a team.
  std::uint32_t team_bytes;  ///< Of shared memory.
  unsigned keys_per_lane;    ///< Where a row is held in registers.
  std::uint32_t max_runs;    ///< In any stage.
  Stage stages[max_stages];  ///< Up to the one whose runs are single keys.

  int stored_stages;
  std::uint32_t stored_per_row;
  /// Where the whole GPU reads a row, a block takes a span of 2^`span_log2` keys.
  int span_log2;
  std::uint32_t spans;        ///< Or the blocks that hold a row.
  std::uint32_t row_steps;    ///< Of a block over a whole row, for a large k.
  std::size_t scratch_bytes;  ///< At least what the route takes.
};

/// Chooses the route, the stages and the team. It needs 1 <= k <= n < 2^32, and rows >= 1.
struct Planner {
  std::size_t rows;
  std::size_t n;
  std::size_t k;
  std::size_t key_bytes;
  Device device;
  /// Only a launch can tell, so a first plan counts on the most that any GPU has.
  std::size_t max_cluster_blocks = 16;

  /// Up to here, the levels of maxima are preferred to a radix select, for their smaller scratch.
  static constexpr std::size_t largest_small_k = 2048;
  /// A second kernel costs about as long as one multiprocessor takes to read this.
  static constexpr std::size_t longest_unsplit_bytes = 128 << 10;
  /// A thread marks at most 32 ranks.
  static constexpr std::size_t max_marked_runs = std::size_t{32} * max_team_threads;

  [[nodiscard]] Plan plan() const {
    // A warp is slow on the longer ones, unless there are rows for every warp.
    if (n <= (spare_threads() <= std::size_t{2} * warp_threads ? longest_tiny_row
                                                               : longest_tiny_row / 2)) {
      Plan plan{};
      plan.route = Route::tiny_rows;
      return plan;
    }
    if (const std::optional<Plan> held = in_registers()) {
      return *held;
    }
    // The fewest stages that fit, from two where grouping pays. If none do, a radix select is left.
    std::optional<Plan> plan;
    for (int stages = worth_grouping() ? 2 : 1; stages <= max_stages && !plan; ++stages) {
      plan = in_stages(stages);
    }
    if (!plan && n <= runs_that_fit(1)) {
      plan = with_top_run(1, 0);
    }
    if (!plan) {
      return for_large_k();
    }
    // The whole GPU must read the rows if the top runs are too long for a warp, and should if a
    // block a row would leave it idle.
    const bool split = plan->stages[0].run_log2 > longest_read_log2() ||
                       (plan->stages[0].run_log2 != 0 && too_few_to_stream());
    if (split) {
      store_levels(*plan);
      if (radix_select_is_faster(*plan) && for_large_k().scratch_bytes <= reserved_bytes()) {
        return for_large_k();
      }
    }
    set_team(*plan, team_threads(*plan));
    return *plan;
  }

  /// The scratch that a call asks for: enough for the plan of this shape and of every smaller one,
  /// which may take another route. It never falls as rows, n or k grows.
  [[nodiscard]] std::size_t reserved_bytes() const {
    const std::size_t split_rows = n * key_bytes > longest_unsplit_bytes ? max_split_rows() : 0;
    const std::size_t rows_with_scratch = one_block_suffices() ? std::min(rows, split_rows) : rows;
    // Stored maxima are of runs of 8 keys or more, unless a stage has no room for 8 k of them.
    const std::size_t of_short_runs = std::min({n / vector_keys(), 8 * k, max_marked_runs});
    std::size_t row_bytes = std::max(n / 8, of_short_runs) * key_bytes;
    if (k > largest_small_k || runs_that_fit(2) < std::max<std::size_t>(vector_keys(), 4) * k) {
      row_bytes = std::max(row_bytes, large_k_row_bytes(row_steps()));
    }
    return rows_with_scratch == 0 ? 0 : (rows_with_scratch * row_bytes) + (63 << 10);
  }

  /// Whether a block needs no stored levels, for any row of up to n keys and any k up to this one.
  [[nodiscard]] bool one_block_suffices() const {
    const int run_log2 = std::min(floor_log2(max_in_stage() / k), longest_read_log2());
    return n <= runs_that_fit(1) || (run_log2 >= floor_log2(vector_keys()) &&
                                     n <= std::min<std::size_t>(max_in_stage(), 8192) << run_log2);
  }

  [[nodiscard]] std::size_t vector_keys() const { return 16 / key_bytes; }
  [[nodiscard]] std::size_t rank_bytes() const { return std::max<std::size_t>(key_bytes, 4); }
  /// The longest run whose maximum one load by a warp gives.
  [[nodiscard]] int longest_read_log2() const { return floor_log2(32 * vector_keys()); }

  /// A histogram, its threshold bin, the ranks and lists of k: one for a single stage, and else
  /// two.
  [[nodiscard]] std::size_t team_bytes(std::size_t threads, std::size_t runs,
                                       std::size_t lists) const {
    return round_up((16 * (threads + 1)) + (runs * rank_bytes()) + (lists * 4 * k), 16);
  }

  [[nodiscard]] std::size_t runs_that_fit(std::size_t lists) const {
    const std::size_t room = device.dynamic_shared_bytes();
    const std::size_t fixed = std::min(room, team_bytes(max_team_threads, 0, lists));
    return std::min((room - fixed) / rank_bytes() / 8 * 8, max_marked_runs);
  }

  /// The threads that each row can have while all rows are on the GPU at once.
  [[nodiscard]] std::size_t spare_threads() const {
    return std::size_t{1} << floor_log2(std::min<std::size_t>(
               std::size_t{device.multiprocessors} * max_team_threads / rows, max_team_threads));
  }

  /// A stage has a fixed cost, so it must spare each thread some keys.
  [[nodiscard]] bool worth_grouping() const { return n >= 8 * k && n > 12 * spare_threads(); }

  /// One multiprocessor reads at about three times its share of the bandwidth.
  [[nodiscard]] std::size_t max_split_rows() const { return (device.multiprocessors - 1) / 3; }

  [[nodiscard]] bool too_few_to_stream() const {
    return rows <= max_split_rows() && n * key_bytes > longest_unsplit_bytes;
  }

  [[nodiscard]] Plan held_by(std::size_t blocks, unsigned keys_per_lane) const {
    Plan plan{};
    plan.route = Route::held_rows;
    plan.spans = as_u32(blocks);
    plan.keys_per_lane = keys_per_lane;
    plan.threads = as_u32(
        std::max<std::size_t>(round_up(divide_up(n, blocks * keys_per_lane), warp_threads), 64));
    plan.team_bytes =
        as_u32((blocks * inbox_bytes) +
               (2 * std::min<std::size_t>(k, std::size_t{plan.threads} * keys_per_lane)));
    return plan;
  }

  /// Registers cost more for each key than stages do, and less for each result and each row.
  [[nodiscard]] bool registers_pay() const {
    if (rows * n <= std::size_t{1280} * max_held_per_lane(key_bytes) * device.multiprocessors) {
      return true;
    }
    const bool fills_a_block = n >= 1800 && n <= 8192;
    const std::size_t max_keys_for_each = n < 1800 ? 8 : 32 * (fills_a_block ? 4 : 1);
    return n <=
           k * (key_bytes == 2 ? std::min<std::size_t>(max_keys_for_each, 16) : max_keys_for_each);
  }

  [[nodiscard]] std::optional<Plan> in_registers() const {
    const unsigned most = max_held_per_lane(key_bytes);
    // With multiprocessors to spare, only latency counts.
    const bool spreads = rows * n <= std::size_t{64} * most * device.multiprocessors;
    // Blocks of 256 threads, or of up to 512 where that spares the largest clusters.
    const int wanted_log2 = ceil_log2(divide_up(n, std::size_t{256} * most));
    const std::size_t blocks = std::size_t{1}
                               << std::min(wanted_log2 == 4 && !spreads ? 3 : wanted_log2,
                                           floor_log2(max_cluster_blocks));
    if (!registers_pay() || n > blocks * most * max_team_threads) {
      return std::nullopt;
    }
    const Plan plan = held_by(blocks, spreads && n <= blocks * most * 256 ? most / 2 : most);
    return plan.team_bytes + held_static_bytes <= device.shared_bytes ? std::optional(plan)
                                                                      : std::nullopt;
  }

  /// Smaller stages leave room for a second block, which reads while the first selects.
  [[nodiscard]] std::size_t max_in_stage() const {
    return std::min(runs_that_fit(2), std::max<std::size_t>(16384, 8 * k));
  }

  /// Stages of about equal size, if that many are enough.
  [[nodiscard]] std::optional<Plan> in_stages(int stages) const {
    const std::size_t limit = max_in_stage();
    const std::size_t top_limit = std::min(limit, std::max<std::size_t>(8192, 128 * k));
    const int below = stages - 1;
    const int least = below * floor_log2(vector_keys());
    const int most = below * std::min(floor_log2(limit / k), longest_read_log2());
    // Below a few hundred runs, a stage costs the same whatever its size.
    int even = floor_log2(n / std::max<std::size_t>(k, 8)) * below / stages;
    if (runs_in_row(even) > 8192) {
      ++even;
    }
    // Stored maxima of shorter runs would take more scratch than is reserved.
    if (too_few_to_stream() && k <= largest_small_k) {
      even = std::max(even, 3);
    }
    if (stages > 2 && shortest_stored_log2() == 4) {
      even = std::max(even, 4 * below);
    }
    for (int run_log2 = std::max(std::min(even, most), least); run_log2 <= most; ++run_log2) {
      if (const std::size_t runs = runs_in_row(run_log2); k <= runs && runs <= top_limit) {
        const Plan plan = with_top_run(stages, run_log2);
        // Maxima of fewer than 16 keys would take too much scratch beside the other levels.
        if (stages < 3 || plan.stages[stages - 2].run_log2 >= 4 ||
            plan.stages[stages - 3].run_log2 <= longest_read_log2()) {
          return plan;
        }
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t runs_in_row(int run_log2) const {
    return divide_up(n, std::size_t{1} << run_log2);
  }

  [[nodiscard]] Plan with_top_run(int stages, int run_log2) const {
    Plan plan{};
    plan.route = Route::long_rows;
    plan.max_runs = as_u32(round_up(runs_in_row(run_log2), vector_keys()));
    plan.stages[0] = {run_log2, 0, plan.max_runs, 0, 0};
    for (int index = 1; index < stages; ++index) {
      const int fan_log2 = (run_log2 + stages - index - 1) / (stages - index);
      run_log2 -= fan_log2;
      plan.stages[index] = {run_log2, fan_log2, as_u32(k << fan_log2), 0, 0};
      plan.max_runs = std::max(plan.max_runs, plan.stages[index].runs);
    }
    return plan;
  }

  /// Maxima of short runs are many to write. In a large input it is cheaper for one block to take
  /// those that it needs from the keys again.
  [[nodiscard]] int shortest_stored_log2() const {
    return rows * n / k <= std::size_t{512} * device.multiprocessors ? 4 : 5;
  }

  void store_levels(Plan& plan) const {
    plan.route = Route::few_rows;
    for (Stage& stage : plan.stages) {
      const bool readable = stage.run_log2 + stage.fan_log2 <= longest_read_log2();
      if (plan.stored_stages != 0 && stage.run_log2 < shortest_stored_log2() && readable) {
        break;
      }
      stage.stored = as_u32(runs_in_row(stage.run_log2));
      stage.offset = plan.stored_per_row;
      plan.stored_per_row += as_u32(round_up(stage.stored, vector_keys()));
      ++plan.stored_stages;
    }
    set_span(plan, std::max(plan.stages[0].run_log2,
                            floor_log2(vector_keys() * span_threads * loads_in_flight)));
    plan.scratch_bytes = rows * plan.stored_per_row * key_bytes;
  }

  void set_span(Plan& plan, int span_log2) const {
    plan.span_log2 = span_log2;
    plan.spans = as_u32(runs_in_row(span_log2));
  }

  [[nodiscard]] std::size_t team_threads(const Plan& plan) const {
    const std::size_t streamed = plan.route == Route::few_rows ? 0 : n / vector_keys();
    const std::size_t runs = plan.max_runs;
    std::size_t threads =
        std::min(std::max({runs / 8, streamed / 8, std::size_t{256}}), spare_threads());
    if (spare_threads() < 64 || 32 * spare_threads() < runs) {
      // The rows take turns. Short turns leave little for the end, and their second reads hit L2.
      threads = std::max(std::min<std::size_t>(streamed / 16, 256),
                         std::min<std::size_t>(runs / 16, max_team_threads));
    }
    threads = std::max(threads, divide_up(runs, 32));
    return std::max<std::size_t>(std::size_t{1} << ceil_log2(threads), 32);
  }

  void set_team(Plan& plan, std::size_t threads) const {
    plan.threads = as_u32(threads);
    plan.team_bytes =
        as_u32(team_bytes(threads, plan.max_runs, plan.stages[0].run_log2 == 0 ? 1 : 2));
    if (threads == 32 && plan.route == Route::long_rows && plan.team_bytes <= (12 << 10)) {
      plan.route = Route::short_rows;
    }
  }

  /// One block's descent against more passes by the whole GPU, in the time that a block takes
  /// to select among one more run. The constants are from an H100.
  [[nodiscard]] bool radix_select_is_faster(const Plan& plan) const {
    std::size_t descent = 0;
    for (const Stage& stage : plan.stages) {
      descent += 10'000 + stage.runs;
      if (stage.run_log2 == 0) {
        break;
      }
      descent += stage.stored == 0 ? (std::size_t{stage.runs} << stage.run_log2) / 6 : 0;
    }
    const std::size_t bytes_in_that_time = k > largest_small_k ? 12 : 3;
    return descent > 55'000 + (rows * n * key_bytes / bytes_in_that_time / device.multiprocessors);
  }

  [[nodiscard]] int tile_log2() const { return floor_log2(2 * vector_keys() * radix_threads); }

  /// A row at an odd address may take one more.
  [[nodiscard]] std::size_t row_steps() const { return runs_in_row(tile_log2()) + 1; }

  [[nodiscard]] std::size_t large_k_row_bytes(std::size_t spans) const {
    const auto digits = static_cast<std::size_t>(radix_digits(key_bytes));
    const std::size_t tally_bytes = std::size_t{8} * (1 + radix_warps) * spans;
    return (digits * radix_digit_bytes) + tally_bytes +
           (filter_entry_bytes * radix_threads * row_steps());
  }

  [[nodiscard]] Plan for_large_k() const {
    Plan plan{};
    plan.route = Route::large_k;
    const std::size_t spans = divide_up(std::size_t{4} * device.multiprocessors, rows);
    set_span(plan, std::clamp(ceil_log2(divide_up(n, spans)), tile_log2(), 30));
    plan.row_steps = as_u32(row_steps());
    // The digits and the spans' tallies may need padding; the other two parts never do.
    plan.scratch_bytes = (rows * large_k_row_bytes(plan.spans)) + (2 * Scratch::alignment);
    return plan;
  }

  static std::uint32_t as_u32(std::size_t value) { return static_cast<std::uint32_t>(value); }
};

}  // namespace cubscope::kernels::topk
