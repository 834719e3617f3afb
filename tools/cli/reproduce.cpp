#include "tools/cli/reproduce.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "bench/run/shrink.hpp"
#include "reports/document/escape.hpp"
#include "tools/cli/terminal.hpp"

// Gives a run's failures the commands that repeat them, on the same input or a shrunk one.

namespace cubscope {
namespace {

using Words = std::vector<std::string>;

void add(Words& words, const char* flag, const auto& value) {
  words.insert(words.end(), {flag, fmt::to_string(value)});
}

void add_unless_default(Words& words, const RunArguments& arguments) {
  const RunOptions& options = arguments.options;
  const RunOptions defaults;
  // A family need not be in every suite.
  if (arguments.request.suite != Suite::quick) {
    add(words, "--suite", name_of(arguments.request.suite));
  }
  if (options.seed != defaults.seed) {
    add(words, "--seed", options.seed);
  }
  if (options.device != defaults.device) {
    add(words, "--device", options.device);
  }
  if (options.cache != defaults.cache) {
    add(words, "--cache", name_of(options.cache));
  }
  if (options.launch != defaults.launch) {
    add(words, "--launch", name_of(options.launch));
  }
  if (options.timeout != defaults.timeout) {
    add(words, "--timeout", options.timeout.count());
  }
  if (arguments.kernels) {
    words.emplace_back("--kernels");
  }
  if (options.guard_bytes == 0) {
    words.emplace_back("--no-guards");
  }
  if (options.guard_pages) {
    add(words, "--guard-pages", name_of(*options.guard_pages));
  } else if (options.profile) {
    words.emplace_back("--profile");
  }
}

std::string literally(const std::string& text) {
  return std::regex_replace(text, std::regex(R"([$\\.*+?()[\]{}|])"), R"(\$&)");
}

void add_workload(Words& words, const Configuration& configuration, const KeySource& source) {
  add(words, "--filter",
      '^' + literally(concat(configuration.family->name, '/', configuration.variant->name, '/')));
  for (const auto& [axis, value] : configuration.params.values) {
    if (!configuration.keys || !is_decided_by_keys(axis)) {
      add(words, "--axis", concat(axis, '=', value));
    }
  }
  if (configuration.keys) {
    add(words, "--input", source.path.string());
    add(words, "--type", name_of(configuration.keys->type));
    if (source.is_raw) {
      words.emplace_back("--raw");
    }
    if (source.column) {
      add(words, "--column", *source.column);
    }
  }
}

std::string command_for(const Configuration& configuration, const RunArguments& arguments,
                        const KeySource& source) {
  Words words{arguments.command_line.front(), "run"};
  if (arguments.replay) {
    add(words, "--replay", *arguments.replay);
    add(words, "--filter", concat('^', literally(configuration.name), '$'));
  } else {
    add_workload(words, configuration, source);
  }
  add_unless_default(words, arguments);
  std::ranges::transform(words, words.begin(), escape_shell);
  return fmt::to_string(fmt::join(words, " "));
}

/// An earlier one may be this run's input, or go with a bug report.
std::filesystem::path unused_name(const std::filesystem::path& result_file) {
  for (int number = 1;; ++number) {
    std::filesystem::path path = result_file;
    if (!exists(symlink_status(path.replace_extension(concat("shrunk-", number, ".npy"))))) {
      return path;
    }
  }
}

const Configuration& configuration_of(const Entry& entry, const Plan& plan) {
  return *std::ranges::find(plan, entry.name, &Configuration::name);
}

}  // namespace

void add_reproductions(Results& results, const Plan& plan, const RunArguments& arguments) {
  for (Entry& entry : results.entries) {
    if (is_failure(entry.status)) {
      entry.reproduce = command_for(configuration_of(entry, plan), arguments, arguments.input);
    }
  }
}

std::optional<int> add_shrunk_inputs(Results& results, const Plan& plan,
                                     const RunArguments& arguments,
                                     const std::filesystem::path& result_file) {
  const Interrupts interrupts;
  std::set<std::pair<const Variant*, const KnownBug*>> done;
  for (Entry& entry : results.entries) {
    if (entry.status != Status::invalid) {
      continue;
    }
    const Configuration& invalid = configuration_of(entry, plan);
    if (!done.emplace(invalid.variant, invalid.known_bug).second) {
      continue;
    }
    const std::filesystem::path path = unused_name(result_file);
    if (const auto smaller =
            shrink(invalid, arguments.options, results.context, path, interrupts)) {
      entry.shrunk = command_for(*smaller, arguments, {path});
      terminal::print_error(
          "{} also fails on the {} in {}\n", entry.name,
          smaller->keys->size() == 1 ? "one key" : concat(smaller->keys->size(), " keys"),
          printable(path.string()));
    } else {
      terminal::print_error("{} is not shrunk: it does not fail again on keys from a file\n",
                            entry.name);
    }
    if (const std::optional<int> signal = interrupts.take()) {
      return signal;
    }
  }
  return std::nullopt;
}

}  // namespace cubscope
