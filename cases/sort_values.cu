#include <algorithm>
#include <bit>

#include "cases/sort_values.hpp"
#include "core/hash.hpp"
#include "validators/each.cuh"
#include "validators/permutation.hpp"

// A value of any size is a tag, which is as much of its position as fits, and then bytes that
// follow from the tag. So the tags go to the usual validators, and the rest is held against them.

namespace cubscope {
namespace {

KeyType tag_type(std::size_t value_bytes) {
  if (value_bytes >= 4) {
    return KeyType::u32;
  }
  return value_bytes >= 2 ? KeyType::u16 : KeyType::u8;
}

CUBSCOPE_HOST_DEVICE std::uint64_t byte_of_value(KeyType type, std::uint64_t position,
                                                 std::size_t index) {
  const std::uint64_t tag = position & low_bits(bit_width(type));
  return index < byte_width(type) ? tag >> (8 * index) : mix(tag, index);
}

void fill_values(Executor executor, Array values, std::size_t bytes) {
  const KeyType type = tag_type(bytes);
  fill_each(executor, values, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return byte_of_value(type, i / bytes, i % bytes);
  });
}

GuardedBuffer tags_of(Executor executor, Array values, std::size_t bytes) {
  const KeyType type = tag_type(bytes);
  GuardedBuffer tags(executor, values.name, type, values.size / bytes, 0);
  fill_each(executor, tags.array(), [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    std::uint64_t tag = 0;
    for (std::size_t index = 0; index < byte_width(type); ++index) {
      tag |= values.raw((i * bytes) + index) << (8 * index);
    }
    return tag;
  });
  return tags;
}

Findings check_whole_values(Executor executor, Array values, Array tags, std::size_t bytes) {
  return check_each(executor, values, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return byte_of_value(tags.type, tags.raw(i / bytes), i % bytes);
  });
}

void check_pairs(Executor executor, Verdict& verdict, const SortArrays& arrays,
                 const Ordering& ordering, bool stable) {
  const auto& [keys_in, values_in, keys_out, values_out] = arrays;
  verdict.add("permutation", check_permutation(executor, {keys_in, values_in, 0, ordering.segments},
                                               {keys_out, values_out, 0, ordering.segments}));
  if (stable && values_in.present()) {
    verdict.add("stability", check_stability(executor, keys_out, values_out, ordering));
  }
}

}  // namespace

ValueLayout value_layout(const Params& params) {
  const std::string& values = params.text("values");
  if (values == "none") {
    return {};
  }
  const std::size_t bytes = values == "u32" ? sizeof(std::uint32_t) : params.count("values");
  constexpr std::size_t widest_access = 16;
  return {bytes, params.find("align") ? params.count("align")
                                      : std::size_t{1} << std::countr_zero(bytes | widest_access)};
}

Axis sort_values_axis() {
  Axis axis = values_axis();
  axis.help += "; also a size in bytes, which is compiled on demand";
  axis.takes_counts = true;
  return axis;
}

Objection invalid_values(const Params& params) {
  const auto size = parse_count_or_range(params.text("values"));
  if (size &&
      (size->front() != size->back() || size->back() == 0 || size->back() > max_value_bytes)) {
    return concat("a value has one size, from 1 to ", max_value_bytes, " bytes");
  }
  const auto [bytes, alignment] = value_layout(params);
  return bytes == 0 || (std::has_single_bit(alignment) && bytes % alignment == 0)
             ? std::nullopt
             : Objection("a value's alignment is a power of two that divides its size");
}

Objection has_sized_values(const Params& params) {
  return parse_count_or_range(params.text("values")) ? Objection("values are built as u32 only")
                                                     : std::nullopt;
}

Array values_input(Workspace& workspace, const Params& params) {
  const std::size_t n = params.count("n");
  const std::size_t bytes = value_layout(params).bytes;
  if (!has_sized_values(params)) {
    return bytes == 0 ? Array{} : workspace.positions("values_in", n);
  }
  return workspace.custom_input(
      "values_in", KeyType::u8, n * bytes,
      [bytes, executor = workspace.executor()](Array all) { fill_values(executor, all, bytes); });
}

void require_no_nan(const Trial& trial, Array keys) {
  if (has_nan(trial.workspace().executor(), keys)) {
    throw Declined("< is no strict weak order on NaN");
  }
}

void check_sorted(Executor executor, Verdict& verdict, const SortArrays& arrays,
                  const Ordering& ordering, bool stable) {
  verdict.add("order", check_order(executor, arrays.keys_out, ordering));
  const std::size_t n = arrays.keys_in.size;
  if (arrays.values_in.size == 0 || arrays.values_in.type != KeyType::u8) {
    return check_pairs(executor, verdict, arrays, ordering, stable);
  }
  const std::size_t bytes = arrays.values_in.size / n;
  const GuardedBuffer before = tags_of(executor, arrays.values_in, bytes);
  const GuardedBuffer after = tags_of(executor, arrays.values_out, bytes);
  const bool tags_are_positions = n - 1 <= low_bits(bit_width(tag_type(bytes)));
  check_pairs(executor, verdict, {arrays.keys_in, before.array(), arrays.keys_out, after.array()},
              ordering, stable && tags_are_positions);
  verdict.add("whole-values",
              check_whole_values(executor, arrays.values_out, after.array(), bytes));
}

}  // namespace cubscope
