#include "tools/cli/user_program.hpp"

#include <thread>

#include "bench/run/orphans.hpp"
#include "tools/cli/signal_relay.hpp"

namespace cubscope {
namespace {

/// A program may well take SIGUSR1 and carry on, and its run is then as good as any.
std::optional<int> interrupt_among(const std::set<int>& received, const Process::Ending& ending) {
  if (ending.signal && received.contains(*ending.signal)) {
    return ending.signal;
  }
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) {
    if (received.contains(signal) && has_default_action(signal)) {
      return signal;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> files_named_by(const std::vector<std::string>& command) {
  std::vector<std::string> files;
  for (const std::string& word : command) {
    files.insert(files.end(), {word, word.substr(word.find('=') + 1)});
  }
  return files;
}

ProgramOutcome run_user_program(const std::vector<std::string>& command,
                                const std::map<std::string, std::string>& variables,
                                const std::function<void()>& meanwhile) {
  SignalRelay relay(command);
  const Orphans orphans;
  Process program(command, variables);
  std::optional<Process::Ending> ending;
  while (!ending) {
    ending = program.wait(Seconds(0.1));
    relay.pass_on(program);
    Orphans::reap(program.id());
    meanwhile();
  }
  constexpr Seconds grace(2);
  for (const Stopwatch stopwatch; orphans.is_any_running() && stopwatch.elapsed() < grace;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    relay.pass_on(program);
  }
  Orphans::reap();
  return {*ending, interrupt_among(relay.received(), *ending), orphans.is_any_running()};
}

}  // namespace cubscope
