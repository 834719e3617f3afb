#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "tests/faulty/problem.hpp"

namespace cubscope {
namespace {

RegisterVariant<CopyProblem> on_host(const char* name, void (*run)(CopyProblem&, Trial&)) {
  return {{.name = name, .api = "memcpy", .space = Space::host}, run};
}

/// Each launch copies rightly, and then does `fault`.
void copy_then(const CopyProblem& problem, Trial& trial, const Action& fault) {
  trial.measure([&] {
    problem.copy(trial);
    fault();
  });
}

void right(CopyProblem& problem, Trial& trial) {
  trial.measure([&] { problem.copy(trial); });
}

void one_short(CopyProblem& problem, Trial& trial) {
  trial.measure([&] { problem.copy(trial, 1); });
}

void one_wrong(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [&] { problem.output.set_raw(500, 499); });
}

/// Wrong only where the input has both of two keys.
void loses_400_after_17(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [&] {
    const auto items = items_of<std::uint32_t>(problem.output);
    std::replace(std::ranges::find(items, 17U), items.end(), 400U, 17U);
  });
}

void in_place(CopyProblem& problem, Trial& trial) {
  problem.output.data = problem.input.data;
  trial.measure([] {});
}

void modifies_input(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [&] {
    problem.input.set_raw(3, 4);
    problem.input.set_raw(4, 3);
  });
}

void overruns(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [&] { problem.output.set_raw(problem.output.size, 0); });
}

void overruns_scratch(CopyProblem& problem, Trial& trial) {
  char* scratch = trial.workspace().scratch<char>("histogram", 10);
  copy_then(problem, trial, [&] { scratch[-1] = 0; });
}

/// Right when first validated; after that the output would be stale, were it not poisoned.
void stops_working(CopyProblem& problem, Trial& trial) {
  bool first = true;
  trial.measure([&] {
    if (std::exchange(first, false)) {
      problem.copy(trial);
    }
  });
}

void exits(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [] { std::_Exit(0); });
}

void hangs(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [] { std::this_thread::sleep_for(std::chrono::minutes(5)); });
}

void segfaults(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [] { std::raise(SIGSEGV); });
}

void throws(CopyProblem& problem, Trial& trial) {
  copy_then(problem, trial, [] { throw std::runtime_error("thrown on purpose"); });
}

/// Adds its process and size to the file FAULTY_RECORD, and is wrong on the visit FAULTY_VISIT.
/// It takes a millisecond or more if FAULTY_SLEEP is set.
void records(CopyProblem& problem, Trial& trial) {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string(value == nullptr ? "" : value);
  };
  std::ofstream(setting("FAULTY_RECORD"), std::ios::app)
      << getpid() << ' ' << problem.input.size << '\n';
  std::ifstream record(setting("FAULTY_RECORD"));
  const bool is_wrong =
      setting("FAULTY_VISIT") == concat(std::count(std::istreambuf_iterator(record), {}, '\n'));
  const std::chrono::milliseconds sleep(setting("FAULTY_SLEEP").empty() ? 0 : 1);
  trial.measure([&] {
    problem.copy(trial, is_wrong ? 1 : 0);
    std::this_thread::sleep_for(sleep);
  });
}

void never_measures(CopyProblem& problem, Trial& trial) { problem.copy(trial); }

void out_of_memory(CopyProblem& /*problem*/, Trial& trial) {
  trial.workspace().scratch<char>("huge", std::size_t{1} << 60);
}

[[maybe_unused]] const std::array variants{
    on_host("a_right", right),
    on_host("exits", exits),
    on_host("hangs", hangs),
    on_host("in_place", in_place),
    on_host("loses_400_after_17", loses_400_after_17),
    on_host("modifies_input", modifies_input),
    on_host("never_measures", never_measures),
    on_host("one_short", one_short),
    on_host("one_wrong", one_wrong),
    on_host("out_of_memory", out_of_memory),
    on_host("overruns", overruns),
    on_host("overruns_scratch", overruns_scratch),
    on_host("records", records),
    on_host("segfaults", segfaults),
    on_host("stops_working", stops_working),
    on_host("throws", throws),
    on_host("z_right", right),
};

}  // namespace
}  // namespace cubscope
