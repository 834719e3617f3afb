#include "tools/cli/bits_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>
#include <vector>

#include "bench/input/key_text.hpp"
#include "core/key_facts.hpp"
#include "core/usage_error.hpp"
#include "tools/cli/terminal.hpp"
#include "validators/bit_coverage.hpp"

// The shortest bit range on which a radix sort orders some keys, and the passes that it saves. It
// needs no GPU.

namespace cubscope {
namespace {

using Json = nlohmann::ordered_json;

/// Those of a file, or else every key within the bounds.
struct GivenKeys {
  KeyType type;
  KeyBounds bounds;
  KeyFacts facts;
  std::string subject;
  std::optional<KeyFile> file;

  [[nodiscard]] BitRange range() const { return tight_range(facts.varying); }
};

GivenKeys keys_of_file(const KeySource& source) {
  KeyFile file = read_keys(source);
  const Array keys = file.keys.array();
  KeyBounds bounds{keys.raw(0), keys.raw(0)};
  for (std::size_t i = 1; i < keys.size; ++i) {
    bounds.widen(keys.type, keys.raw(i));
  }
  return {keys.type, bounds, survey_keys(Executor::host(), keys), file.describe(), std::move(file)};
}

GivenKeys keys_within(const std::string& min, const std::string& max,
                      std::optional<KeyType> given) {
  TypeGuess guess;
  guess.add(min);
  guess.add(max);
  if (concat(min, max).find(',') != std::string::npos) {
    throw UsageError(
        "a comma in a bound may mark decimals or thousands; write it with a point, and ungrouped");
  }
  const KeyType type = given.value_or(guess.type());
  const auto parse = [type](const char* flag, const std::string& text) {
    try {
      return parse_key(text, type);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", flag, error.what()));
    }
  };
  const std::uint64_t low = parse("--min", min);
  const std::uint64_t high = parse("--max", max);
  if (is_nan(type, low) || is_nan(type, high)) {
    throw UsageError("NaN is no bound");
  }
  if (ordered_bits(type, low) > ordered_bits(type, high)) {
    throw UsageError(fmt::format("--min {} is above --max {}", min, max));
  }
  return {type,
          {low, high},
          KeyFacts::within(type, {low, high}),
          fmt::format("Keys of {}", name_of(type))};
}

int passes_on_all_bits(KeyType type) { return radix_passes({0, bit_width(type)}); }

std::string call_to_paste(BitRange range) {
  return fmt::format(
      "cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, "
      "num_items, {}, {});",
      range.begin, range.end);
}

bool are_whole_floats(Array keys) {
  return is_float(keys.type) &&
         std::ranges::all_of(std::views::iota(std::size_t{0}, keys.size), [&](std::size_t i) {
           const double value = Number::at(keys, i).real;
           return value == std::floor(value) && std::abs(value) < 0x1p63;
         });
}

std::vector<std::string> notes_on(const GivenKeys& given) {
  const KeyType type = given.type;
  const BitRange range = given.range();
  // Keys around a power of two differ in many bits, though they lie close together.
  const BitRange shifted =
      tight_range(ordered_bits(type, given.bounds.max) - ordered_bits(type, given.bounds.min));
  std::vector<std::string> notes;
  if (range.begin == range.end) {
    notes.emplace_back("The keys are all equal, so they need no sort.");
  }
  if (!is_float(type) && radix_passes({0, shifted.end}) < radix_passes(range)) {
    notes.push_back(fmt::format("With {} subtracted from each key, bits {} would do.",
                                key_to_string(type, given.bounds.min),
                                to_string(BitRange{0, shifted.end})));
  }
  if (given.facts.needs_more_to_descend(type)) {
    notes.emplace_back("A descending sort needs all bits, since it takes a zero for -0.");
  }
  if (given.file && range.end - range.begin < bit_width(type)) {
    notes.emplace_back("The range holds for these keys. For others, give --min and --max.");
  }
  // numpy.savetxt writes integers as 1.7e+01.
  if (given.file && are_whole_floats(given.file->keys.array())) {
    TypeGuess guess;
    for (const std::uint64_t bound : {given.bounds.min, given.bounds.max}) {
      guess.add(fmt::format("{:.0f}", Number::of(type, bound).real));
    }
    notes.push_back(fmt::format("The keys are all whole numbers; --type {} reads them as integers.",
                                name_of(guess.type())));
  }
  return notes;
}

/// JSON has no NaN or infinity, so those are strings.
Json json_of(KeyType type, std::uint64_t key) {
  const Number number = Number::of(type, key);
  if (is_float(type)) {
    return std::isfinite(number.real) ? Json(number.real) : Json(key_to_string(type, key));
  }
  return is_signed_integer(type) ? Json(static_cast<std::int64_t>(number.whole)) : Json(key);
}

void print_json(const GivenKeys& given) {
  const KeyType type = given.type;
  const BitRange range = given.range();
  Json skipped = Json::array();
  if (const std::optional<KeyFile>& file = given.file) {
    for (const auto& [line, text] : file->skipped) {
      skipped.push_back({{"line", line}, {"text", text}});
    }
  }
  const Json json{{"type", name_of(type)},
                  {"count", given.file ? Json(given.file->keys.size()) : Json()},
                  {"min", json_of(type, given.bounds.min)},
                  {"max", json_of(type, given.bounds.max)},
                  {"begin_bit", range.begin},
                  {"end_bit", range.end},
                  {"passes", radix_passes(range)},
                  {"passes_saved", passes_on_all_bits(type) - radix_passes(range)},
                  {"call", call_to_paste(range)},
                  {"notes", notes_on(given)},
                  {"read", given.file ? Json(given.file->place) : Json()},
                  {"skipped", skipped}};
  terminal::print_verbatim(json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n');
}

void print_text(const GivenKeys& given) {
  const KeyType type = given.type;
  const BitRange range = given.range();
  terminal::print("{}: {} to {}\n{}begin_bit {}, end_bit {}: {} of {} passes, {} saved\n\n  {}\n",
                  given.subject, key_to_string(type, given.bounds.min),
                  key_to_string(type, given.bounds.max), given.file ? given.file->remarks() : "",
                  range.begin, range.end, radix_passes(range), passes_on_all_bits(type),
                  passes_on_all_bits(type) - radix_passes(range), call_to_paste(range));
  for (const std::string& note : notes_on(given)) {
    terminal::print("\n{}\n", note);
  }
}

}  // namespace

void bits_command(const BitsArguments& arguments) {
  const auto& [source, min, max, as_json] = arguments;
  const auto print = as_json ? print_json : print_text;
  if (!source.path.empty() && !min && !max) {
    print(keys_of_file(source));
  } else if (source.path.empty() && !source.column && min && max) {
    print(keys_within(*min, *max, source.type));
  } else {
    throw UsageError("bits takes either a file, or both bounds: cubscope bits --min 1 --max 30");
  }
}

}  // namespace cubscope
