#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "mailbox.cuh"
#include "plan.hpp"
#include "select.cuh"
#include "striped.cuh"

// A block or a cluster holds a row in its registers, and selects from it as in select.cuh. Blocks
// exchange their bounds, and then the running sums of each histogram. All draw the same window from
// those, and each also learns how many results the blocks before it have.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// As many as a message has sums of 16 bits.
constexpr unsigned held_bins = sizeof(Message) / sizeof(std::uint16_t);
static_assert(2 * sizeof(Message) == inbox_bytes);

template <class Rank>
struct alignas(16) Bounds {
  Rank low;
  Rank high;
};

template <class Rank>
struct HeldMemory {
  /// They take turns, so that one can be cleared while the other is read. The bin after the
  /// `held_bins` has all other ranks.
  Bins histograms[2][(held_bins / Bins::size) + 1];
  Bounds<Rank> of_warps[warp_threads];
  ThresholdBin threshold;
};

/// Groups of 2^`size_log2` lanes each find their best. Returns the worst of those that `count`.
template <class Rank>
__device__ __forceinline__ Rank worst_of_bests(Rank best, int size_log2, bool counts) {
#pragma unroll 1
  for (int step = 0; step < size_log2; ++step) {
    best = max(best, __shfl_xor_sync(all_lanes, best, 1 << step));
  }
  const bool leads = (WarpTeam::member() & ((1U << size_log2) - 1)) == 0;
  return ~WarpTeam::reduce_max(leads && counts ? ~best : Rank{0});
}

template <class Rank, unsigned keys_per_lane>
class HeldSelection {
 public:
  using Ranks = Rank[keys_per_lane];

  __device__ HeldSelection(HeldMemory<Rank>& shared, Mailbox& mailbox, unsigned blocks)
      : shared_(shared), mailbox_(mailbox), blocks_(blocks) {}

  /// A window that holds the k best of `size` keys. The threads form k groups, as large as can be,
  /// and the worst of the groups' bests is reached k times.
  __device__ __forceinline__ Window<Rank> bounds(const Ranks& ranks, std::uint32_t size,
                                                 std::uint32_t k) {
    const unsigned lane = WarpTeam::member();
    const unsigned holders = size / keys_per_lane;
    int group_log2 = max(__clz(static_cast<int>(k)) - __clz(static_cast<int>(holders)), 0);
    group_log2 = min(max(group_log2 - ((k << group_log2) > holders ? 1 : 0), 0), 10);
    const unsigned first_thread = mailbox_.own() * blockDim.x;
    const unsigned grouped = k << group_log2;

    Rank best = 0;
#pragma unroll
    for (unsigned i = 0; i < keys_per_lane; ++i) {
      best = max(best, ranks[i]);
    }
    const Rank high = WarpTeam::reduce_max(best);
    const Rank low = group_log2 >= 5
                         ? high
                         : worst_of_bests(best, group_log2, first_thread + threadIdx.x < grouped);
    if (lane == 0) {
      shared_.of_warps[BlockTeam::warp()] = {low, high};
    }
    clear(0);
    mailbox_.open();
    const Message* messages = mailbox_.exchange(1, [&] {
      // A lane now stands for a warp.
      const bool exists = lane * warp_threads < blockDim.x;
      const Bounds<Rank> of_warp = exists ? shared_.of_warps[lane] : Bounds<Rank>{};
      const bool counts = exists && first_thread + (lane * warp_threads) < grouped;
      const Bounds<Rank> of_block{worst_of_bests(of_warp.low, max(group_log2 - 5, 0), counts),
                                  WarpTeam::reduce_max(of_warp.high)};
      uint4 vector;
      memcpy(&vector, &of_block, sizeof(vector));
      return vector;
    });
    Window<Rank> window{0, 0, k};
    memcpy(&window, messages[lane & (blocks_ - 1)].of_lanes, 2 * sizeof(Rank));
    WarpTeam::reduce_min_max(window.low, window.high);
    window.low = k <= holders ? window.low : 0;
    return window;
  }

  /// Ends with a histogram that settles the window, even if it was settled before: that has the
  /// earlier blocks' ties.
  __device__ __forceinline__ void settle(Window<Rank>& window, const Ranks& ranks, int max_shift) {
#pragma unroll 1
    for (unsigned turn = 0;; turn ^= 1, max_shift = INT_MAX) {
      const int shift = min(window.shift_for(floor_log2(held_bins)), max_shift);
      count(window, ranks, shift, turn);
      const Message* sums = mailbox_.exchange(warp_threads, [&] { return running_sums(turn); });
      clear(turn ^ 1);
      find_threshold(sums, window.wanted);
      __syncthreads();
      const ThresholdBin threshold = shared_.threshold;
      window.shrink_to(threshold, shift, held_bins);
      if (WarpTeam::member() < mailbox_.own()) {
        const Message& earlier = sums[WarpTeam::member()];
        const unsigned before = sum_before(earlier, threshold.bin);
        sure_of_earlier_ += before;
        tied_of_earlier_ = sum_before(earlier, min(threshold.bin + 1, held_bins)) - before;
      }
      if (window.all_wanted || (shift == 0 && threshold.bin != held_bins)) {
        return;
      }
    }
  }

  /// How many of the results are in earlier blocks. Their ties leave this one's window.
  __device__ __forceinline__ std::uint32_t skip_earlier(Window<Rank>& window) const {
    const unsigned ties = min(WarpTeam::sum(tied_of_earlier_), window.wanted);
    window.wanted -= ties;
    return WarpTeam::sum(sure_of_earlier_) + ties;
  }

 private:
  __device__ void clear(unsigned turn) const {
    if (threadIdx.x < held_bins / Bins::size) {
      shared_.histograms[turn][threadIdx.x] = {};
    }
  }

  __device__ __forceinline__ void count(const Window<Rank>& window, const Ranks& ranks, int shift,
                                        unsigned turn) const {
    constexpr unsigned chunk = keys_per_lane < 8 ? keys_per_lane : 8;
    auto* const histogram = reinterpret_cast<unsigned*>(shared_.histograms[turn]);
#pragma unroll
    for (unsigned first = 0; first < keys_per_lane; first += chunk) {
      Rank depths[chunk];
      Rank least = ~Rank{0};
#pragma unroll
      for (unsigned i = 0; i < chunk; ++i) {
        depths[i] = window.high - ranks[first + i];
        least = min(least, depths[i]);
      }
      if (least <= window.high - window.low) {
#pragma unroll
        for (const Rank depth : depths) {
          atomicAdd(histogram + min(depth >> shift, Rank{held_bins}), 1);
        }
      }
    }
  }

  /// A lane has eight bins. A block holds fewer than 2^16 keys.
  [[nodiscard]] __device__ uint4 running_sums(unsigned turn) const {
    const Bins* const own = shared_.histograms[turn] + (std::size_t{2} * WarpTeam::member());
    const Bins bins[] = {own[0], own[1]};
    unsigned pairs[4];
    unsigned sum = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned first = sum + bins[i / 2].items[std::size_t{2} * (i % 2)];
      sum = first + bins[i / 2].items[(2 * (i % 2)) + 1];
      pairs[i] = first + (sum << 16);
    }
    const unsigned before = WarpTeam::exclusive_sum(sum) * 0x10001;
    return {pairs[0] + before, pairs[1] + before, pairs[2] + before, pairs[3] + before};
  }

  __device__ static unsigned sum_before(const Message& sums, unsigned bin) {
    return bin == 0 ? 0 : reinterpret_cast<const std::uint16_t*>(&sums)[bin - 1];
  }

  __device__ void find_threshold(const Message* sums, std::uint32_t wanted) const {
#pragma unroll 1
    for (unsigned bin = threadIdx.x; bin < held_bins; bin += blockDim.x) {
      unsigned before = 0;
      unsigned through = 0;
#pragma unroll 4
      for (unsigned block = 0; block < blocks_; ++block) {
        before += sum_before(sums[block], bin);
        through += sum_before(sums[block], bin + 1);
      }
      if (before < wanted && wanted <= through) {
        shared_.threshold = {bin, before, through - before};
      } else if (through < wanted && bin == held_bins - 1) {
        shared_.threshold = {held_bins, through, UINT_MAX};
      }
    }
  }

  HeldMemory<Rank>& shared_;
  Mailbox& mailbox_;
  unsigned blocks_;
  /// Those of the block that has this lane's number.
  unsigned sure_of_earlier_ = 0;
  unsigned tied_of_earlier_ = 0;
};

/// Each warp holds neighbouring keys. The first histogram's bins are at most 2^`first_shift` ranks
/// wide.
template <class Batch, unsigned keys_per_lane>
__global__ void __launch_bounds__(max_team_threads, 1)
    held_rows_kernel(const __grid_constant__ Batch batch, int blocks_log2, int first_shift) {
  using Rank = typename Batch::Rank;
  __shared__ HeldMemory<Rank> shared;
  const unsigned blocks = 1U << blocks_log2;
  Message* const inboxes = &shared_as<Message>();
  const std::uint32_t row = blockIdx.x >> blocks_log2;
  const auto input = batch.row(row);
  const std::uint32_t k = min(batch.k, input.size);
  const unsigned thread = ((blockIdx.x & (blocks - 1)) * blockDim.x) + threadIdx.x;
  if (k != batch.k) {
    batch.fill(row, k + thread, blocks * blockDim.x);
    if (k == 0) {
      return;
    }
  }
  const std::uint32_t first_key = (thread - WarpTeam::member()) * keys_per_lane;
  const auto of_warp = input.part(first_key, warp_threads * keys_per_lane);
  Mailbox mailbox(inboxes, blocks);
  Rank ranks[keys_per_lane];
  load_striped<keys_per_lane>(of_warp, ranks);

  HeldSelection<Rank, keys_per_lane> selection(shared, mailbox, blocks);
  Window<Rank> window = selection.bounds(ranks, input.size, k);
  selection.settle(window, ranks, first_shift);
  const std::uint32_t first_slot = selection.skip_earlier(window);

  // Earlier warps use up the wanted ties first.
  const Marks marks = Marks::of(window, ranks);
  const unsigned counts = WarpTeam::sum(marks.counts());
  const unsigned before = BlockTeam::sum_of_earlier_warps(counts);
  const unsigned ties_before = min(before >> 16, window.wanted);
  const unsigned ties = min(counts >> 16, window.wanted - ties_before);
  const unsigned slot = (before & 0xFFFF) + ties_before;
  auto* const positions = reinterpret_cast<std::uint16_t*>(inboxes + (std::size_t{2} * blocks));
  if (const unsigned count = (counts & 0xFFFF) + ties; count != 0) {
    const unsigned tied = ties == counts >> 16 ? marks.tied : first_ties(marks.tied, ties);
    list_positions(marks.sure | tied, positions + slot);
    write_listed(batch, row, input.keys, {first_slot + slot, count, first_key, positions + slot});
  }
}

/// Calls `visit` with the kernel for so many keys a lane.
template <class Batch, class Visit>
cudaError_t with_held_kernel(unsigned keys_per_lane, Visit visit) {
  constexpr unsigned most = max_held_per_lane(sizeof(typename Batch::Bits));
  return visit(keys_per_lane == most ? held_rows_kernel<Batch, most>
                                     : held_rows_kernel<Batch, most / 2>);
}

/// Sets `most` to how many blocks a cluster can have. If those are too few, it launches nothing.
template <class Batch>
cudaError_t select_held_rows(const Batch& batch, const Plan& plan, const Device& device, int& most,
                             cudaStream_t stream) {
  return with_held_kernel<Batch>(plan.keys_per_lane, [&](auto kernel) {
    const Launch launch{std::size_t{batch.rows} * plan.spans,
                        plan.threads,
                        stream,
                        plan.team_bytes,
                        Start::serialized,
                        plan.spans};
    const auto blocks = static_cast<int>(plan.spans);
    cudaError_t status = cudaSuccess;
    if (plan.team_bytes + held_static_bytes > (48 << 10)) {
      status = allow_shared_memory(kernel, device.shared_bytes - held_static_bytes);
    }
    if (status == cudaSuccess && plan.spans != 1) {
      status = launch.max_cluster_blocks(most, kernel);
    }
    return status == cudaSuccess && blocks <= most
               ? launch(kernel, batch, floor_log2(plan.spans), first_shift_for(batch, held_bins))
               : status;
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
