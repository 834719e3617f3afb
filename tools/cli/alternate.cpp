#include "tools/cli/alternate.hpp"

#include <fmt/format.h>

#include <utility>

#include "bench/run/process.hpp"
#include "reports/document/escape.hpp"
#include "reports/files/read.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/run_command.hpp"
#include "tools/cli/temporary_file.hpp"
#include "tools/cli/terminal.hpp"

namespace cubscope {
namespace {

Process::Ending wait_for(Process& process, const Interrupts& interrupts) {
  for (;;) {
    const std::optional<Process::Ending> ending = process.wait(Seconds(0.05));
    if (const std::optional<int> signal = interrupts.take()) {
      throw Abandoned("interrupted", exit_status::interrupted_by(*signal));
    }
    if (ending) {
      return *ending;
    }
  }
}

Results run_round(const std::string& program, const std::vector<std::string>& run_options,
                  int round, const Interrupts& interrupts) {
  const TemporaryFile results;
  const TemporaryFile table;
  std::vector<std::string> command{program, "run", "--out", results.path()};
  command.insert(command.end(), run_options.begin(), run_options.end());
  Process process(command, {{round_variable, fmt::to_string(round)}}, table.path());
  const Process::Ending ending = wait_for(process, interrupts);

  const std::string what_happened = fmt::format("'{} run' {}", program, ending.describe());
  const int status = ending.status.value_or(-1);
  if (status == exit_status::bad_usage || status == exit_status::no_gpu) {
    throw Abandoned(what_happened, status);
  }
  if (status != exit_status::success && status != exit_status::failure) {
    throw Abandoned(what_happened, exit_status::failure);
  }
  try {
    return parse_results(results.read(), Detail::samples);
  } catch (const std::runtime_error& error) {
    throw Abandoned(
        fmt::format("{}, but its results cannot be read: {}", what_happened, error.what()),
        exit_status::bad_usage);
  }
}

}  // namespace

std::array<NamedResults, 2> alternate(const std::array<std::string, 2>& programs,
                                      const std::vector<std::string>& run_options, int rounds) {
  const Interrupts interrupts;
  std::array<std::vector<NamedResults>, 2> parts;
  for (int round = 1; round <= rounds; ++round) {
    const std::size_t first = round % 2 == 1 ? 0 : 1;
    for (const std::size_t side : {first, 1 - first}) {
      const std::string& program = programs.at(side);
      terminal::print_error("Round {} of {}: {}\n", round, rounds, program);
      parts.at(side).push_back({fmt::format("round {} of {}", round, program),
                                run_round(program, run_options, round, interrupts)});
    }
  }
  return {NamedResults{valid_utf8(programs[0]), merge(std::move(parts[0]))},
          NamedResults{valid_utf8(programs[1]), merge(std::move(parts[1]))}};
}

}  // namespace cubscope
