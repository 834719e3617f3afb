#include "gpu/loops.cuh"
#include "probe/inspections/keys.hpp"
#include "validators/contents.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

bool same_type(const Operand& in, const Operand& out) {
  return in.type.identity == out.type.identity;
}

bool never_decreases(const Inspection& inspection, Array values) {
  const Segments segments = inspection.segments;
  const auto decreases = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const Segments::Place place = segments.locate(item);
    return place.offset != 0 && values.raw(place.index - 1) > values.raw(place.index);
  };
  return !find_all(inspection.executor, segments.items_in(values.size), decreases).any();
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

Array compare_neighbours(Inspection& inspection, Items keys, bool before) {
  const Array answers = inspection.allocate("", KeyType::u8, keys.size - 1);
  inspection.apply(inspection.call.compare, keys.at(before ? 0 : 1), keys.at(before ? 1 : 0),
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
  if (!keys.present()) {
    inspection.overlook(call.keys_in);
  }
  if (present(call.values_in) && !values.present()) {
    inspection.overlook(has_address(call.values_out) ? call.values_in : call.values_out);
  }
}

Array SortInput::positions(Inspection& inspection) const {
  return inspection.call.stable && values.present() && never_decreases(inspection, values)
             ? inspection.result(inspection.call.values_out).words()
             : Array{};
}

Findings SortInput::check_kept(Inspection& inspection) const {
  const Call& call = inspection.call;
  const Array keys_out = inspection.result(call.keys_out).words();
  const Array values_out = values.present() ? inspection.result(call.values_out).words() : Array{};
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
