#include "validators/contents.hpp"

#include "core/hash.hpp"
#include "gpu/loops.cuh"
#include "validators/differences.cuh"

// Each check is one or two folds over the elements. Only the first wrong one is fetched to the
// host, to word the finding.

namespace cubscope {
namespace {

constexpr const char* wrong_value_fix = "check the call's arguments, and that its input was ready.";

std::string describe_changes(Executor executor, Array input,
                             const std::function<void(Array)>& recreate) {
  const Memory memory(executor, input.bytes());
  const Array original{input.name, input.type, memory.as<void>(), input.size};
  recreate(original);
  const Hits changes = differences(executor, input, original);
  return concat(describe_element(executor, input, changes.first), " was ",
                fetch_text(executor, original, changes.first), " before the call (", changes.count,
                " of ", input.size, " items changed).");
}

CUBSCOPE_HOST_DEVICE bool holds_poison(PoisonedOutput output, std::size_t i) {
  constexpr std::uint64_t in_every_byte = 0x0101010101010101;
  return output.array.raw(i) ==
         ((output.poison * in_every_byte) & low_bits(bit_width(output.array.type)));
}

}  // namespace

std::uint64_t checksum(Executor executor, Array array) {
  const auto hash = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return WrappingSum{mix(i, array.raw(i))}; };
  return fold<WrappingSum>(executor, array.size, hash).value;
}

Findings check_unchanged(Executor executor, Array input, std::uint64_t checksum_before,
                         const std::function<void(Array)>& recreate) {
  if (checksum(executor, input) == checksum_before) {
    return {};
  }
  std::string message;
  try {
    message = describe_changes(executor, input, recreate);
  } catch (const OutOfMemory&) {
    message = concat(input.name, " changed; no memory is left to say where.");
  }
  return {make_finding(Rule::input_modified, message,
                       "write to an output or a copy, and look for a stray write.")};
}

std::optional<std::size_t> first_difference(Executor executor, Array first, Array second) {
  const Hits hits = differences(executor, first, second);
  return hits.any() ? std::optional(hits.first) : std::nullopt;
}

Findings check_equal(Executor executor, Array output, Array reference) {
  const Hits wrong = differences(executor, output, reference);
  if (!wrong.any()) {
    return {};
  }
  return {make_finding(Rule::value,
                       concat(describe_element(executor, output, wrong.first), ", but should be ",
                              fetch_text(executor, reference, wrong.first), " (", wrong.count,
                              " of ", output.size, " items differ)."),
                       wrong_value_fix)};
}

Findings check_element(Executor executor, Array output, std::size_t i, std::uint64_t raw) {
  if (fetch_raw(executor, output, i) == raw) {
    return {};
  }
  return {make_finding(Rule::value,
                       concat(describe_element(executor, output, i), ", but should be ",
                              key_to_string(output.type, raw), '.'),
                       wrong_value_fix)};
}

bool has_nan(Executor executor, Array array) {
  const auto nan_at = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return is_nan(array.type, array.raw(i)); };
  return is_float(array.type) && find_all(executor, array.size, nan_at).any();
}

Findings check_word_sum(Executor executor, Array input, Array parts) {
  const auto* halves = input.as<std::uint16_t>();
  const auto half_word = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return WrappingSum{std::uint64_t{halves[i]} << (16 * (i % 2))};
  };
  const auto part = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return WrappingSum{parts.raw(i)}; };
  const std::uint64_t right =
      fold<WrappingSum>(executor, input.bytes() / 2, half_word).value & UINT32_MAX;
  const std::uint64_t found = fold<WrappingSum>(executor, parts.size, part).value & UINT32_MAX;
  if (found == right) {
    return {};
  }
  return {make_finding(Rule::value,
                       concat(parts.name, " add up to ", found, ", but the words of ", input.name,
                              " to ", right, "."),
                       "read every byte of the input once.")};
}

Findings check_written(Executor executor, PoisonedOutput first_run, PoisonedOutput second_run) {
  const Array output = second_run.array;
  const Hits unwritten = find_all(executor, output.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return holds_poison(first_run, i) && holds_poison(second_run, i);
  });
  if (!unwritten.any()) {
    return {};
  }
  return {make_finding(Rule::missing,
                       concat(output.name, ": ", unwritten.count, " of ", output.size,
                              " items were never written, the first at index ", unwritten.first,
                              " and the last at ", unwritten.last, '.'),
                       "check the count and the last partial tile; a CUB call with null scratch "
                       "only reports a size.")};
}

}  // namespace cubscope
