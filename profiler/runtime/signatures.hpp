#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/call_spec.hpp"
#include "probe/type_layouts.hpp"

// What a kernel's name says: which of CUB's algorithms it is a step of, and where its arguments
// are.

namespace cubscope {

/// Where in a call a kernel comes.
enum class Step : std::uint8_t {
  first,
  only,
  set_up,  ///< The first, and shared by several algorithms.
  clear,   ///< The first if it clears the bins, or else between two passes.
  main,    ///< Follows a `set_up` or a `clear`, or else is the first.
  later,   ///< Follows any kernel of its class but a `last`.
  last,
  pass,       ///< Follows the pass over the bits below its own, or else is the first.
  last_tile,  ///< Follows the `first`, or else is the only one.
  unknown,    ///< It is not in the list.
};

/// What an argument is.
enum class Argument : std::uint8_t {
  keys_in,
  keys_out,
  values_in,
  values_out,
  begins,
  ends,
  scratch_before,  ///< A radix sort's own second buffers lie between these two.
  scratch_after,
  count,
  segments,
  begin_bit,
  end_bit,
  pass_bits,
  merged_tiles,
  tile_items,
  cleared_bins,
  rows,  ///< These five are of PyTorch's kernels.
  row_length,
  stride,
  k,
  descends,
  op,  ///< Only the types of these three are looked at.
  comparator,
  decomposer,
  initial,  ///< Read only for a sum.
  scratch,  ///< Any address in it.
};

template <>
struct EnumNames<Argument> {
  static constexpr std::array values{"keys_in",   "keys_out",     "values_in",      "values_out",
                                     "begins",    "ends",         "scratch_before", "scratch_after",
                                     "count",     "segments",     "begin_bit",      "end_bit",
                                     "pass_bits", "merged_tiles", "tile_items",     "cleared_bins",
                                     "rows",      "row_length",   "stride",         "k",
                                     "descends",  "op",           "comparator",     "decomposer",
                                     "initial",   "scratch"};
};

/// A value for some of them.
template <class Value>
struct ByArgument {
  std::optional<Value>& operator[](Argument which) {
    return values.at(static_cast<std::size_t>(which));
  }
  const std::optional<Value>& operator[](Argument which) const {
    return values.at(static_cast<std::size_t>(which));
  }

  std::array<std::optional<Value>, EnumNames<Argument>::values.size()> values;
};

using Arguments = ByArgument<std::uint64_t>;

/// What the type of a merge sort's comparator says.
enum class Comparator : std::uint8_t { with_state, stateless, by_value };

/// Plain data, since it lies in the profile's table.
struct OperandTypes {
  using Name = std::array<char, 32>;

  Name key_name{};    ///< Empty if unknown.
  Name value_name{};  ///< Empty if there are no values.
  std::optional<KeyType> key;
  std::optional<KeyType> offset;
  bool has_value_array = false;  ///< The values are read and written as one type, through pointers.
  TypeLayout value;              ///< Of no bytes if unknown.
  std::uint8_t count_bits = 0;
  bool descending = false;
  Comparator comparator = Comparator::with_state;
  bool is_sum = false;  ///< With +, of the items as they are, in their own type.

  void name_key(std::string_view type);
  /// Takes what `more` knows and this does not.
  void complete(const OperandTypes& more);
};

struct LibraryKernel {
  struct Place {
    std::size_t index;
    std::size_t bytes;
  };

  std::string name;  ///< "cub::DeviceScanKernel"
  std::string api;   ///< "cub::DeviceScan"; the name, for a kernel that is not in the list.
  Algorithm algorithm = Algorithm::other;
  Step step = Step::unknown;
  bool is_never_last = false;
  bool has_segment_a_block = false;
  bool numbers_rows = false;            ///< For the indices of PyTorch's sorts that follow.
  std::uint8_t tensor_index_bytes = 0;  ///< If its keys are in one of PyTorch's `TensorInfo`s.
  OperandTypes types;
  /// Empty unless the signature is a known one, and the driver's sizes agree with it.
  ByArgument<Place> places;

  /// `parameters` are those of a launch, and may be null.
  [[nodiscard]] Arguments read(const void* const* parameters, std::uint32_t blocks) const;
};

/// A quick test that passes all that `identify_kernel` knows.
bool may_be_library_kernel(const char* symbol);

/// Nothing unless the kernel is CUB's or Thrust's, or one of PyTorch's for sorts and top-k.
std::optional<LibraryKernel> identify_kernel(const std::string& symbol,
                                             std::span<const std::size_t> parameter_bytes);

}  // namespace cubscope
