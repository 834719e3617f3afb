#pragma once

#include <cstdint>
#include <type_traits>

#include "bench/case.hpp"
#include "validators/sums.hpp"

// What the families of sums have in common.

namespace cubscope {

using SumTypes = TypeList<std::uint32_t, std::uint64_t, std::int32_t, std::int64_t, float, double>;

/// For one thread: unsigned, since signed overflow is undefined, and never float, in which a
/// running sum of ones stops growing at 2^24.
template <class T>
using HostAccumulator = std::conditional_t<std::is_floating_point_v<T>, double, std::uint64_t>;

/// A host variant's sum of doubles rounds at every item. Its sums of other types round once.
inline void allow_for_one_thread(Summation& summation, KeyType type) {
  if (type == KeyType::f64) {
    summation.items_per_link = 1;
  }
}

inline Objection declines_on_host(const Params& params) {
  return limit_host_items(params.number("n"));
}

inline Objection sums_to_nan(const Params& params) {
  return is_float(params.type()) && params.distribution() == Distribution::special
             ? Objection("a sum that is NaN cannot be checked")
             : std::nullopt;
}

inline FamilySpec sum_family(const char* summary, Work (*work)(const Params&)) {
  return {
      .summary = summary,
      .axes = {SumTypes::axis(), item_count_axis(), Axis::distributions()},
      .suites =
          {
              .quick = {"n=2^16,2^20,2^24,2^28", "type=f32"},
              .ci = {"n=2^28", "type=u32,u64,f32,f64 n=2^16,2^22,2^27"},
              .full = {"type=u32,u64,i32,i64,f32,f64 n=2^12,2^16,2^20,2^24,2^28",
                       "type=f32,f64 n=2^22,2^28 dist=normal,ascending,equal,narrow,zipf"},
          },
      .work = work,
      .nonsense = sums_to_nan,
      .declines = declines_past_int,
  };
}

}  // namespace cubscope
