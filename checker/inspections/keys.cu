#include <utility>

#include "checker/inspections/keys.hpp"
#include "gpu/loops.cuh"
#include "gpu/number.hpp"
#include "validators/contents.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

bool same_type(const Operand& in, const Operand& out) {
  return in.type.identity == out.type.identity;
}

cudaError_t compare_numbers(const void* object, checked::UserCode::Work work,
                            cudaStream_t /*stream*/) {
  const Inspection& inspection = *static_cast<const Inspection*>(object);
  const KeyType type = key_type_of(inspection.call.keys_in.type).value_or(KeyType::u8);
  if (inspection.call.descending) {
    std::swap(work.left, work.right);
  }
  const Array left{"", type, const_cast<void*>(work.left), work.count};
  const Array right{"", type, const_cast<void*>(work.right), work.count};
  for_each_index(inspection.executor, work.count, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    static_cast<bool*>(work.results)[i] = Number::at(left, i) < Number::at(right, i);
  });
  return cudaSuccess;
}

}  // namespace

std::optional<std::size_t> find_nan(const Inspection& inspection, Array keys, bool only_negative) {
  if (!keys.present() || !is_float(keys.type)) {
    return std::nullopt;
  }
  const Segments segments = inspection.segments;
  const auto nan_at = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const std::size_t i = segments.locate(item).index;
    const std::uint64_t raw = keys.raw(i);
    return Hits::at(i, is_nan(keys.type, raw) && (!only_negative || raw > sign_bit(keys.type)));
  };
  const auto nans = fold<Hits>(inspection.executor, segments.items_in(keys.size), nan_at);
  return nans.any() ? std::optional(nans.first) : std::nullopt;
}

checked::UserCode standard_order(const Inspection& inspection) {
  const Call& call = inspection.call;
  const bool is_of_one_type =
      key_type_of(call.keys_in.type) &&
      (!present(call.second_keys) || same_type(call.keys_in, call.second_keys));
  return is_of_one_type ? checked::UserCode{&inspection, compare_numbers, [] { return true; }}
                        : checked::UserCode{};
}

Array compare_neighbours(Inspection& inspection, Items keys, bool before) {
  const Array answers = inspection.allocate("", KeyType::u8, keys.size - 1);
  inspection.apply(inspection.compare, keys.at(before ? 0 : 1), keys.at(before ? 1 : 0),
                   answers.data, answers.size);
  return answers;
}

Findings check_gaps(Inspection& inspection) {
  const Call& call = inspection.call;
  const auto* before = static_cast<const std::uint8_t*>(call.keys_in.data);
  const Items after = inspection.result(call.keys_out);
  const std::size_t size = after.type.size;
  // Nothing says that the buffers reach past the segments.
  std::size_t items = size_of(call.items);
  for (const std::uint8_t* data : {before, static_cast<const std::uint8_t*>(after.data)}) {
    const Allocation allocation = inspection.platform.locate(data);
    const bool is_known = allocation.kind == Allocation::Kind::usable;
    items = std::min(
        items, is_known ? (allocation.end() - reinterpret_cast<std::uintptr_t>(data)) / size : 0);
  }
  constexpr std::size_t most_gaps = 8;
  for (const Extents::Span gap : inspection.segment_list.gaps(items, most_gaps)) {
    const std::size_t bytes = (gap.end - gap.begin) * size;
    if (first_difference(
            inspection.executor, {"", KeyType::u8, after.at(gap.begin), bytes},
            {"", KeyType::u8, const_cast<std::uint8_t*>(before) + (gap.begin * size), bytes})) {
      return {make_note(Rule::surprise,
                        concat("items [", gap.begin, ", ", gap.end,
                               ") lie in no segment. Items in gaps are not copied, so ", after.name,
                               " does not have them."),
                        "if they are needed, copy the input to the output first.")};
    }
  }
  return {};
}

SortInput::SortInput(Inspection& inspection, Items key_items) {
  const Call& call = inspection.call;
  if (same_type(call.keys_in, call.keys_out)) {
    keys = key_items.words();
  }
  if (same_type(call.values_in, call.values_out) &&
      inspection.result(call.values_out).words().present()) {
    values = inspection.input(call.values_in).words();
  }
  if (!keys.present() || !has_address(call.keys_out)) {
    inspection.skip_validation(keys.present() ? call.keys_out : call.keys_in);
  }
  if (present(call.values_in) && !values.present()) {
    inspection.skip_validation(has_address(call.values_out) ? call.values_in : call.values_out);
  }
}

Pairs SortInput::output(Inspection& inspection) const {
  const Call& call = inspection.call;
  return {inspection.result(call.keys_out).words(),
          values.present() ? inspection.result(call.values_out).words() : Array{}};
}

Findings SortInput::check_kept(Inspection& inspection) const {
  const auto [keys_out, values_out] = output(inspection);
  const Segments segments = inspection.segments;
  const bool values_known = values.present() && values_out.present();
  if (keys.present() && keys_out.present()) {
    return check_permutation(inspection.executor,
                             {keys, values_known ? values : Array{}, 0, segments},
                             {keys_out, values_out, 0, segments});
  }
  return values_known ? check_permutation(inspection.executor, {values, {}, 0, segments},
                                          {values_out, {}, 0, segments})
                      : Findings{};
}

}  // namespace cubscope
