#pragma once

#include <cstddef>
#include <optional>

#include "checker/inspections/inspection.hpp"

// What the inspectors of calls on ordered keys share: NaNs, the order of neighbours, the items that
// a sort must keep, and the order of its ties.

namespace cubscope {

/// The index of the first NaN within the segments, or of the first whose sign is set.
std::optional<std::size_t> find_nan(const Inspection& inspection, Array keys,
                                    bool only_negative = false);

/// The call's `<` or `>` on numbers, which the program need not compile. Empty unless all the keys
/// have one type.
checked::UserCode standard_order(const Inspection& inspection);

/// The keys that belong after the next one.
struct Inversions {
  std::size_t count = 0;
  std::size_t first = 0;
};

/// By `inspection.compare`; or without one, by the call's `<` or `>` on keys that are numbers.
Inversions find_inversions(Inspection& inspection, Items keys);

/// Rule `surprise`, after a segmented sort: what lies between the segments is in its output too.
Findings check_gaps(Inspection& inspection);

struct Pairs {
  Array keys;
  Array values;  ///< May be absent.
};

/// A sort's input, as far as it is words.
struct SortInput : Pairs {
  /// The values are absent too if the output's cannot be compared with them.
  SortInput(Inspection& inspection, Items key_items);

  /// After the call: what it made of these.
  [[nodiscard]] Pairs output(Inspection& inspection) const;
  [[nodiscard]] Findings check_kept(Inspection& inspection) const;
};

// Rule `stability`, where the values do not show where each key came from.

struct Origins {
  /// For each item of the output, its index in the input. Absent if there are too many to trace.
  Array positions;
  std::optional<std::size_t> swapped;  ///< The first that has the value of an identical key.
};

/// `output` has the keys of `input`, in each of the inspection's segments. Keys that are identical
/// are matched in their order.
Origins trace_origins(Inspection& inspection, Pairs input, Pairs output);

/// For a stable sort or merge by the call's comparator, whose `output` is in order and has the
/// items of `input`.
std::optional<std::size_t> find_swapped_tie(Inspection& inspection, Pairs input, Pairs output);

Finding explain_swap(const char* keys, std::size_t index);

}  // namespace cubscope
