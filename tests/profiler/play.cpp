#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string>

#include "probe/call_stacks.hpp"
#include "tests/profiler/trace_player.hpp"

// Stands in for a program on a GPU under `cubscope profile`: `play TRACE [PER_CENT [ENDING]]` plays
// a trace from two callers, the second with times of so many per cent.

namespace {

using namespace cubscope;

[[gnu::noinline]] void play(ProfileTable& table, const std::string& trace, Nanoseconds per_cent) {
  CallStacks stacks;
  const CallStack& stack = stacks.current(nullptr);  // site
  Recorder recorder(table, [&](const void* /*callee*/) -> const CallStack& { return stack; });
  testing::TracePlayer player(recorder);
  Nanoseconds origin = 0;
  player.edit_time = [&](Nanoseconds time) {
    origin = origin == 0 ? time - 10'000'000'000 : origin;
    return (time - origin) * per_cent / 100;
  };
  player.play(trace);
}

}  // namespace

int main(int argc, char** argv) try {
  const TableFile file = TableFile::create_in(std::getenv(variables::profile_folder));
  const std::string ending = argc > 3 ? argv[3] : "0";
  play(file.table(), argv[1], 100);                                   // first caller
  play(file.table(), argv[1], argc > 2 ? std::stoul(argv[2]) : 100);  // second caller
  std::cout << "played\n" << std::flush;
  if (ending == "kill") {
    std::raise(SIGKILL);
  }
  file.table().has_ended = true;
  return std::stoi(ending);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
