#pragma once

#include <cstddef>

#include "bench/case.hpp"
#include "bench/compile/on_demand.hpp"
#include "validators/order.hpp"

// What `sort` and `segmented_sort` have in common: values of any size, the call that is compiled
// for them on demand, and the check of a result.

namespace cubscope {

constexpr std::size_t max_value_bytes = 1024;

/// Both are 0 without values.
struct ValueLayout {
  std::size_t bytes = 0;
  std::size_t alignment = 0;
};

/// A value is aligned as far as its size allows, unless a captured call's `align` says otherwise.
ValueLayout value_layout(const Params& params);

Axis sort_values_axis();
/// For `FamilySpec::nonsense`.
Objection invalid_values(const Params& params);
/// For `FamilySpec::beyond_build`.
Objection has_sized_values(const Params& params);

inline bool is_descending(const Params& params) { return params.find("direction") == "descending"; }

/// `function` with "Keys" or "Pairs" and any "Descending" after it, on `keys_in`, `keys_out` and
/// the same of values; `more` are its further arguments. The types are `Key` and `Value`.
Call sort_call(const Params& params, const char* header, const char* function,
               const std::vector<Call::Operand>& more);

/// Each value starts with its key's position, which makes stability visible. With a size in bytes,
/// the array is one of bytes. Absent without values.
Array values_input(Workspace& workspace, const Params& params);

/// For variants that compare keys. Throws `Declined`.
void require_no_nan(const Trial& trial, Array keys);

struct SortArrays {
  Array keys_in;
  Array values_in;
  Array keys_out;
  Array values_out;

  /// For a `sort_call`, with `n`.
  [[nodiscard]] Binding binding() const;
};

void check_sorted(Executor executor, Verdict& verdict, const SortArrays& arrays,
                  const Ordering& ordering, bool stable);

}  // namespace cubscope
