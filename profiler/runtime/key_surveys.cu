#include "profiler/runtime/key_surveys.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

// Each thread gathers the facts of its keys, and each warp joins them. A record's totals stay on
// the device from call to call, so the host's memory is written only for a bit that is new, and for
// the count of calls. That count comes last: the host that reads it has all the bits of those
// calls.

namespace cubscope {
namespace {

constexpr unsigned survey_threads = 256;

struct DeviceTotals {
  unsigned long long words[KeyFacts::words];
  unsigned long long blocks;
};

__device__ DeviceTotals survey_totals[KeySurveys::max_records];

/// Only the first thread to see a bit tells the host.
__device__ void report_bits(std::uint64_t bits, unsigned long long* known,
                            volatile std::uint8_t* report) {
  for (int distance = 16; distance > 0; distance /= 2) {
    bits |= __shfl_xor_sync(~0U, bits, distance);
  }
  if (threadIdx.x % 32 != 0 || (bits & ~*static_cast<volatile unsigned long long*>(known)) == 0) {
    return;
  }
  for (bits &= ~atomicOr(known, bits); bits != 0; bits &= bits - 1) {
    report[__ffsll(static_cast<long long>(bits)) - 1] = 1;
  }
  __threadfence_system();
}

template <KeyType type, class Raw>
__global__ void __launch_bounds__(survey_threads)
    cubscope_survey_keys(const Raw* __restrict__ keys, std::size_t count, std::size_t slot,
                         std::uint8_t* bits, volatile std::uint64_t* calls) {
  KeyFacts facts;
  const std::size_t stride = std::size_t{gridDim.x} * survey_threads;
#pragma unroll 4
  for (std::size_t i = (std::size_t{blockIdx.x} * survey_threads) + threadIdx.x; i < count;
       i += stride) {
    facts.add(KeyFacts::of(type, keys[i == 0 ? 0 : i - 1], keys[i]));
  }
  DeviceTotals& totals = survey_totals[slot];
  report_bits(facts.varying, &totals.words[0], bits);
  report_bits(facts.magnitude, &totals.words[1], bits + 64);
  report_bits(facts.marks, &totals.words[2], bits + 128);
  // The last block of a call to end counts it.
  __syncthreads();
  if (threadIdx.x == 0) {
    // Every launch has the same grid.
    if (const unsigned long long blocks = atomicAdd(&totals.blocks, 1) + 1;
        blocks % gridDim.x == 0) {
      __threadfence_system();
      *calls = blocks / gridDim.x;
    }
  }
}

template <KeyType type>
const void* survey_kernel() {
  constexpr int width = bit_width(type);
  using Raw =
      std::conditional_t<width <= 16, std::conditional_t<width == 8, std::uint8_t, std::uint16_t>,
                         std::conditional_t<width == 32, std::uint32_t, std::uint64_t>>;
  return reinterpret_cast<const void*>(cubscope_survey_keys<type, Raw>);
}

template <std::size_t... types>
auto survey_kernels(std::index_sequence<types...> /*all*/) {
  return std::array{survey_kernel<static_cast<KeyType>(types)>()...};
}

auto survey_kernels() {
  return survey_kernels(std::make_index_sequence<EnumNames<KeyType>::values.size()>());
}

}  // namespace

KeySurveys::KeySurveys() : reports_(make_pinned<std::array<Report, max_records>>()) {
  *reports_ = {};
  int device = 0;
  int multiprocessors = 0;
  check_cuda(cudaGetDevice(&device), "asking for the device");
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
             "asking about the device");
  blocks_ = 6 * static_cast<unsigned>(multiprocessors);
  for (const void* kernel : survey_kernels()) {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "loading a survey of keys");
  }
}

void KeySurveys::launch(StackRecord& record, Array keys, cudaStream_t stream) {
  auto slot = static_cast<std::size_t>(std::ranges::find(surveyed_, &record, &Surveyed::record) -
                                       surveyed_.begin());
  if (slot == max_records) {
    return;
  }
  if (slot == surveyed_.size()) {
    surveyed_.push_back({&record});
  }
  std::uint8_t* bits = reports_->at(slot).bits.data();
  std::uint64_t* calls = &reports_->at(slot).calls;
  std::array<void*, 5> arguments{static_cast<void*>(&keys.data), &keys.size, &slot,
                                 static_cast<void*>(&bits), static_cast<void*>(&calls)};
  const void* kernel = survey_kernels().at(static_cast<std::size_t>(keys.type));
  check_cuda(cudaLaunchKernel(kernel, blocks_, survey_threads, arguments.data(), 0, stream),
             "launching a survey of keys");
}

void KeySurveys::collect() {
  for (std::size_t slot = 0; slot < surveyed_.size(); ++slot) {
    Report& report = reports_->at(slot);
    Surveyed& surveyed = surveyed_[slot];
    // The count first, so that the bits are those of all that it counts.
    const std::uint64_t calls = std::atomic_ref(report.calls).load();
    if (calls <= surveyed.calls) {
      continue;
    }
    std::array<std::uint64_t, KeyFacts::words> words{};
    for (std::size_t bit = 0; bit < report.bits.size(); ++bit) {
      words.at(bit / 64) |= std::uint64_t{report.bits.at(bit)} << (bit % 64);
    }
    surveyed.record->keys.add({words[0], words[1], words[2]});
    surveyed.record->surveyed_calls += calls - std::exchange(surveyed.calls, calls);
  }
}

}  // namespace cubscope
