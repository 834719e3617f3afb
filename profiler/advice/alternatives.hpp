#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/call_spec.hpp"

// What may stand in a call's place and give the same result, with the code to paste.

namespace cubscope {

struct Alternative {
  /// How much a user must take on.
  enum class Novelty : std::uint8_t { same_call, other_call, other_library };

  std::string change;
  /// Up to a blank line, if it has one, it goes outside the function. `...` is what the call has.
  std::string code;
  Novelty novelty = Novelty::same_call;
  bool rests_on_data = false;

  // The benchmark that stands in for it.
  std::string_view variant;  ///< Empty for that of the call itself.
  std::optional<BitRange> bits;
  std::optional<KeyType> key;
  std::optional<int> count_bits;
  int extra_copies = 0;   ///< Of the arrays, that the code makes and the benchmark does not.
  bool reroutes = false;  ///< In Python: the code goes before the call, which stays as it is.

  std::string_view kind;  ///< One of `alternative_kinds`.
};

struct Alternatives {
  std::vector<Alternative> offered;
  std::set<std::string> unknowns;  ///< What others would have needed to know.
};

/// Those that are measured before they are advised.
Alternatives alternatives_to(const CallSpec& spec);

/// The same call, with scratch that a pool keeps. It needs no benchmark.
std::optional<Alternative> with_kept_scratch(const CallSpec& spec);

/// All that those two can give in C++. `tests/profiler/pasted_advice.cpp` must have a call for
/// each.
std::vector<std::string_view> alternative_kinds();

}  // namespace cubscope
