#pragma once

#include <cstddef>
#include <optional>

#include "checker/inspections/inspection.hpp"
#include "checker/inspections/ties.hpp"

// What the inspectors of the sorts and reductions share.

namespace cubscope {

/// The index of the first NaN within the segments, or of the first whose sign is set.
std::optional<std::size_t> find_nan(const Inspection& inspection, Array keys,
                                    bool only_negative = false);

/// The call's `<` or `>` on numbers, which the program need not compile. Empty unless all the keys
/// have one type.
checked::UserCode standard_order(const Inspection& inspection);

/// For each key but the last, whether the comparator puts it before the next, or else after.
Array compare_neighbours(Inspection& inspection, Items keys, bool before);

/// Rule `surprise`, after a segmented sort: what lies between the segments is in its output too.
Findings check_gaps(Inspection& inspection);

/// A sort's input, as far as it is words.
struct SortInput : Pairs {
  /// The values are absent too if the output's cannot be compared with them.
  SortInput(Inspection& inspection, Items key_items);

  /// After the call: what it made of these.
  [[nodiscard]] Pairs output(Inspection& inspection) const;
  [[nodiscard]] Findings check_kept(Inspection& inspection) const;
};

}  // namespace cubscope
