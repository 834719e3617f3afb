#include "profiler/runtime/observed_call.hpp"

#include <utility>

namespace cubscope {
namespace {

using enum Argument;

void add_sizes_and_bits(ObservedCall& call, const Arguments& arguments) {
  StackRecord& record = *call.record;
  for (auto [role, span] : {std::pair(count, &record.counts),
                            {segments, &record.segments},
                            {rows, &record.rows},
                            {row_length, &record.row_lengths},
                            {k, &record.ks}}) {
    if (const auto size = arguments[role]; size && !call.arguments[role]) {
      span->add({*size, *size});
    }
  }
  if (const auto begin = arguments[begin_bit]) {
    call.next_bit = arguments[end_bit].value_or(*begin + arguments[pass_bits].value_or(0));
    record.bits.add({*begin, call.next_bit});
    record.sorted_bits += call.next_bit - *begin;
  }
}

/// A radix sort's passes go by turns into the caller's output and into a second buffer.
void add_sort_output(ObservedCall& call, const Arguments& arguments, const OperandTypes& types) {
  const std::optional<std::uint64_t> out = arguments[keys_out];
  if (!out || call.last_kernel->algorithm != Algorithm::radix_sort) {
    return;
  }
  const bool is_in_scratch =
      *out > arguments[scratch_before].value_or(0) && *out < arguments[scratch_after].value_or(0);
  if (!is_in_scratch && !std::exchange(call.knows_output, true)) {
    const AliasedSort sort{
        .count = call.arguments[count].value_or(0),
        .addresses = {call.arguments[keys_in].value_or(0), *out,
                      call.arguments[values_in].value_or(0), arguments[values_out].value_or(0)}};
    AliasedSort& aliased = call.record->aliased;
    if (!sort.overlaps(types).empty()) {
      aliased = aliased.calls == 0 ? sort : aliased;
      ++aliased.calls;
    }
  }
}

/// A merge sort's first kernel has all its arrays. A radix sort's second pass writes over the input
/// only if that is half of a `DoubleBuffer`.
void add_buffers(ObservedCall& call, const Arguments& arguments) {
  if (!arguments[keys_out] || call.knows_buffers) {
    return;
  }
  const auto add = [&](bool writes_input, Buffers if_so) {
    const auto buffers = static_cast<std::uint64_t>(writes_input ? if_so : Buffers::separate);
    call.record->buffers.add({buffers, buffers});
    call.knows_buffers = true;
  };
  const Algorithm algorithm = call.last_kernel->algorithm;
  if (algorithm == Algorithm::merge_sort) {
    add(arguments[keys_out] == arguments[keys_in], Buffers::in_place);
    if (call.record->types.has_value_array) {
      add(arguments[values_out] == arguments[values_in], Buffers::in_place);
    }
  } else if (algorithm == Algorithm::radix_sort &&
             arguments[keys_out] != call.arguments[keys_out]) {
    add(arguments[keys_out] == call.arguments[keys_in], Buffers::double_buffer);
  }
}

}  // namespace

bool may_go_on(const LibraryKernel& last) {
  return last.step != Step::last && last.step != Step::only;
}

bool continues(const ObservedCall& call, const LibraryKernel& kernel, const Arguments& arguments) {
  const LibraryKernel& last = *call.last_kernel;
  switch (kernel.step) {
    case Step::main:
      // An unknown kernel may have been what the set-up was for.
      return (last.step == Step::set_up || last.step == Step::clear) &&
             (call.unknown_stack == nullptr || last.api == kernel.api);
    case Step::clear:
      return last.api == kernel.api && arguments[cleared_bins] == 0;
    case Step::later:
    case Step::last:
      return last.step == Step::unknown || (last.api == kernel.api && may_go_on(last));
    case Step::pass:
      return last.api == kernel.api && call.next_bit != 0 &&
             arguments[begin_bit] == call.next_bit && arguments[begins] == call.arguments[begins];
    case Step::last_tile:
      return last.api == kernel.api && last.step == Step::first;
    default:
      return false;
  }
}

void add_arguments(ObservedCall& call, const LibraryKernel& kernel, const Arguments& arguments) {
  StackRecord& record = *call.record;
  record.types.complete(kernel.types);
  if (const std::optional<std::uint64_t> direction = arguments[descends]) {
    record.types.descending = *direction != 0;
  }
  add_sizes_and_bits(call, arguments);
  for (std::size_t i = 0; i < arguments.values.size(); ++i) {
    auto& known = call.arguments.values.at(i);
    const auto& given = arguments.values.at(i);
    known = given && (!known || static_cast<Argument>(i) == merged_tiles) ? given : known;
  }
  add_sort_output(call, arguments, kernel.types);
  add_buffers(call, arguments);
  record.has_initial_value |= arguments[initial].value_or(0) != 0;
}

std::optional<std::uint64_t> keys_after(const ObservedCall& call, const Arguments& arguments,
                                        bool has_input, std::uint32_t blocks) {
  const Algorithm algorithm = call.last_kernel->algorithm;
  // Of rows, only the range of integers is of use.
  const bool has_integer_rows = algorithm == Algorithm::row_sort &&
                                !is_float(call.last_kernel->types.key.value_or(KeyType::f32));
  if ((algorithm == Algorithm::radix_sort || has_integer_rows) && has_input) {
    return arguments[keys_in];
  }
  // A merge follows each partition.
  const std::uint64_t merged_items =
      call.arguments[merged_tiles].value_or(0) * call.arguments[tile_items].value_or(0);
  const bool is_last = call.last_kernel->step == Step::first
                           ? blocks == 1
                           : !arguments[merged_tiles] && merged_items >= call.size();
  return algorithm == Algorithm::merge_sort && is_last ? call.arguments[keys_out] : std::nullopt;
}

}  // namespace cubscope
