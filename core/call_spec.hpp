#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "bit_range.hpp"
#include "key_type.hpp"
#include "text.hpp"

// All that advice may rely on about the calls at one site of a user's program.

namespace cubscope {

/// Those that have alternatives, or a bandwidth ceiling.
enum class Algorithm : std::uint8_t {
  other,
  radix_sort,
  merge_sort,
  segmented_radix_sort,
  segmented_sort,
  segmented_reduce,
  reduce,
  scan,
  row_sort,  ///< These two are PyTorch's operators.
  top_k,
};

template <>
struct EnumNames<Algorithm> {
  static constexpr std::array values{"other",          "radix_sort",
                                     "merge_sort",     "segmented_radix_sort",
                                     "segmented_sort", "segmented_reduce",
                                     "reduce",         "scan",
                                     "row_sort",       "top_k"};
};

/// Of the line that the user can change. In a Python package, that is the line that calls it.
/// A framework counts only for those of its functions that cubscope has too.
enum class Language : std::uint8_t { cpp, torch, cupy, other_package };

enum class Library : std::uint8_t { cub, thrust };

/// Where a sort leaves its result.
enum class Buffers : std::uint8_t { separate, in_place, double_buffer };

struct UnknownField : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Unknown, or else what holds for every call of the site.
template <class T>
class Fact {
 public:
  /// `subject` ends the sentence "It is not known".
  explicit Fact(const char* subject) : subject_(subject) {}

  Fact& operator=(std::optional<T> value) {
    value_ = std::move(value);
    return *this;
  }

  [[nodiscard]] const std::optional<T>& known() const { return value_; }

  /// Throws `UnknownField` with the subject.
  [[nodiscard]] const T& need() const {
    if (!value_) {
      throw UnknownField(subject_);
    }
    return *value_;
  }

 private:
  const char* subject_;
  std::optional<T> value_;
};

struct CallSpec {
  Algorithm algorithm = Algorithm::other;
  Language language = Language::cpp;
  Fact<Library> library{"whether it calls CUB or Thrust, which -g would show"};
  Fact<std::string> name{"what the call is named"};  ///< As the user wrote it.
  bool is_users_line = true;  ///< And not a Python package's, which only rerouting changes.

  Fact<KeyType> key{"what type its keys have"};
  bool has_values = false;
  Fact<std::uint32_t> value_bytes{
      "that its values are a plain array, and of what size, which -g shows for a struct"};
  bool has_struct_values = false;  ///< Which may have a copy constructor of their own.
  Fact<bool> descending{"in which direction it sorts"};
  Fact<BitRange> bits{"on which bits it sorts, as they differ from call to call"};
  Fact<int> count_bits{"what type its count has"};
  Fact<Buffers> buffers{"whether it may overwrite its input"};
  /// With +, of the items as they are, in their own type, from an initial value of 0.
  Fact<bool> is_plain_sum{"that it is a plain sum"};
  /// And not a copy, nor what a library made on its way.
  Fact<bool> has_callers_arrays{"whether it works on your arrays or a copy, which -g would show"};
  /// With `cudaMalloc` for each call, where an allocator could take over.
  bool allocates_scratch = false;

  // These rest on the data of one run.
  bool order_is_observed = false;  ///< `descending` is what a comparator's results were.
  Fact<std::uint64_t> most_items{"how many items it has"};
  Fact<std::uint64_t> needed_bits{"what keys all of its calls had"};
  Fact<int> magnitude_bits{"what keys all of its calls had"};  ///< Without the sign.
  Fact<bool> has_nan{"that no key is NaN"};
};

}  // namespace cubscope
