#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <optional>
#include <string>
#include <vector>

#include "bench/plan/nearest.hpp"
#include "core/text.hpp"
#include "core/usage_error.hpp"

// The kinds of option that subcommands share, with parsers whose errors say more than CLI11's.

namespace cubscope {

template <class Enum, class Take>
CLI::Option* add_enum(CLI::App& command, const std::string& flag, Take take,
                      const std::string& help) {
  const std::vector<std::string> names(EnumNames<Enum>::values.begin(),
                                       EnumNames<Enum>::values.end());
  const auto assign = [take, flag, names](const std::string& typed) {
    const std::optional<Enum> value = from_name<Enum>(CLI::ignore_case(typed));
    if (!value) {
      throw UsageError(fmt::format("{} has no value '{}'; did you mean '{}'? It takes {}", flag,
                                   typed, nearest(typed, names), fmt::join(names, ", ")));
    }
    take(*value);
  };
  return command.add_option_function<std::string>(flag, assign, help)
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

template <class Enum>
void add_choice(CLI::App& command, const std::string& flag, Enum& target, const std::string& help) {
  add_enum<Enum>(
      command, flag, [&target](Enum value) { target = value; }, help)
      ->default_str(std::string(name_of(target)));
}

/// CLI11's own conversion wraps -1 round to a huge unsigned number and reads 010 as octal.
template <class Number>
Number parse_number(const std::string& flag, const std::string& typed, Number min, Number max) {
  Number number{};
  const char* end = typed.data() + typed.size();
  const auto [stop, error] = std::from_chars(typed.data(), end, number);
  if (error != std::errc() || stop != end || !(number >= min && number <= max)) {
    throw UsageError(
        fmt::format("{} takes a number from {} to {}, not '{}'", flag, min, max, typed));
  }
  return number;
}

template <class Number>
void add_number(CLI::App& command, const std::string& flag, Number& target, Number min, Number max,
                const std::string& help) {
  const auto assign = [&target, flag, min, max](const std::string& typed) {
    target = parse_number(flag, typed, min, max);
  };
  command.add_option_function<std::string>(flag, assign, help)
      ->type_name("N")
      ->default_str(fmt::to_string(target));
}

inline CLI::Option* add_text(CLI::App& command, const std::string& flag,
                             std::optional<std::string>& text, const std::string& help) {
  return command.add_option_function<std::string>(
      flag, [&text](const std::string& typed) { text = typed; }, help);
}

inline void add_out(CLI::App& command, std::optional<std::string>& out, const std::string& help) {
  add_text(command, "--out", out, help)->type_name("FILE.json");
}

inline CLI::Option* add_outs(CLI::App& command, std::vector<std::string>& outs,
                             const char* extensions) {
  return command.add_option("--out", outs, "Write a file in this format; may be repeated")
      ->type_name(fmt::format("FILE.{{{}}}", extensions))
      ->allow_extra_args(false);
}

}  // namespace cubscope
