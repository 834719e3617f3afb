#include "profiler/advice/python_trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "bench/run/process.hpp"
#include "core/usage_error.hpp"
#include "profiler/advice/advice.hpp"
#include "profiler/advice/advice_code.hpp"
#include "profiler/sites/site_spec.hpp"
#include "reports/model/checks.hpp"
#include "reports/model/units.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view answer_mark = R"({"cubscope": )";

std::string describe_shape(const SavedCopy& copy) {
  return concat(copy.items / copy.row_keys(), " x ", copy.row_keys(),
                copy.k != 0 ? concat(", k = ", copy.k) : "");
}

struct Answers {
  std::vector<std::string> lines;
  std::string why_no_more;
  std::optional<int> interrupt;
};

Answers ask_python(const std::string& interpreter, const std::vector<std::string>& samples,
                   const PythonSetup& setup, const Interrupts& interrupts) {
  if (!setup.package) {
    return {{}, "this build lacks the Python package, which `tools/setup quick` adds"};
  }
  // The folder around the package may hold another Python's packages.
  const fs::path path = setup.folder / "python";
  if (create_directory(path)) {
    create_directory_symlink(*setup.package, path / "cubscope");
  }
  std::ofstream(path / "samples") << fmt::format("{}\n", fmt::join(samples, "\n"));
  const char* const inherited = std::getenv("PYTHONPATH");
  Answers answers;
  try {
    Process python({interpreter, "-B", "-m", "cubscope._advice", path / "samples"},
                   {{"PYTHONPATH", concat(path.string(), inherited != nullptr ? ":" : "",
                                          inherited != nullptr ? inherited : "")}},
                   path / "answers", Process::Job::quiet);
    std::optional<Process::Ending> ending;
    for (const Stopwatch stopwatch;
         !ending && !answers.interrupt && stopwatch.elapsed() < setup.limit;
         answers.interrupt = interrupts.take()) {
      ending = python.wait(Seconds(0.05));
    }
    answers.why_no_more = ending ? "the Python that was to measure it " + ending->describe()
                                 : "the time for measuring ran out";
  } catch (const UsageError& error) {
    return {{}, error.what()};
  }
  std::ifstream output(path / "answers");
  for (std::string line; std::getline(output, line);) {
    if (line.starts_with(answer_mark) && nlohmann::json::accept(line)) {
      answers.lines.push_back(line);
    }
  }
  return answers;
}

}  // namespace

std::optional<PythonTrial> PythonTrial::of(ObservedSite& observed) {
  PythonTrial trial(observed, spec_of(observed));
  try {
    require(trial.spec_.has_callers_arrays.need(),
            "it is a form of the call, such as that with `out`, which cubscope does not take");
    require(!observed.interpreter.empty(), "the program's Python is not one that can be run");
    require(observed.total.types.key.has_value(), "its keys are not of one type of number");
    require(!observed.copies.empty() || observed.total.graph_calls != 0,
            "no copy of its input was completed, as for rows that do not lie end to end");
    trial.copies_ = choose_copies(observed);
  } catch (const NoAdvice& reason) {
    note_no_advice(observed.site, reason.what());
    return std::nullopt;
  }
  trial.alternatives_ = alternatives_to(trial.spec_).offered;
  return trial;
}

std::string PythonTrial::with_arguments(const std::string& code, const SavedCopy& copy) const {
  const auto python = [](bool value) { return value ? "True" : "False"; };
  const char* const descends = python(observed_->total.types.descending);
  std::string arguments = "axis=-1";
  if (spec_.algorithm == Algorithm::top_k) {
    arguments = fmt::format("{}, largest={}, sorted={}", copy.k, descends,
                            python(observed_->orders_results));
  } else if (spec_.language == Language::torch) {
    arguments =
        fmt::format("descending={}, stable={}", descends, python(!observed_->may_swap_ties));
  }
  return boost::replace_all_copy(code, "...", arguments);
}

std::vector<std::string> PythonTrial::samples(int device) const {
  const bool is_torch = spec_.language == Language::torch;
  std::vector<std::string> lines;
  for (const WeighedCopy& weighed : copies_) {
    const SavedCopy& copy = *weighed.copy;
    nlohmann::json statements = nlohmann::json::array();
    const auto add = [&](const std::string& code, bool is_rerouted) {
      statements.push_back({{"code", with_arguments(code, copy)}, {"is_rerouted", is_rerouted}});
    };
    add(code::call_in_python(spec_), false);
    for (const Alternative& alternative : alternatives_) {
      add(alternative.reroutes ? code::call_in_python(spec_) : alternative.code,
          alternative.reroutes);
    }
    const std::uint64_t length = copy.row_keys();
    const nlohmann::json sample{
        {"framework", is_torch ? "torch" : "cupy"},
        {"device", device},
        {"path", copy.keys_path.string()},
        {"type", code::python_type(spec_.key.need())},
        {"shape", is_torch ? std::vector{copy.items / length, length} : std::vector{length}},
        {"is_ordered", spec_.algorithm != Algorithm::top_k || observed_->orders_results},
        {"statements", statements}};
    lines.push_back(sample.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  return lines;
}

void PythonTrial::conclude(const std::vector<std::string>& answers, const std::string& why,
                           int rounds) {
  Site& site = observed_->site;
  std::vector<Outcome> outcomes(alternatives_.size());
  std::vector<std::string> shapes;
  double covered_us = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const nlohmann::json answer = nlohmann::json::parse(answers[i]).at("cubscope");
    if (answer.contains("error")) {
      return note_no_advice(site, "measuring it failed with " + answer["error"].get<std::string>());
    }
    const double share_us = static_cast<double>(copies_.at(i).time) / 1e3 / rounds;
    const double before = answer.at("statements").at(0).at("us");
    for (std::size_t j = 0; j < outcomes.size(); ++j) {
      const nlohmann::json& statement = answer.at("statements").at(j + 1);
      const double after = statement.at("us");
      const bool swaps_ties = statement.at("result") == "ties" && observed_->may_swap_ties;
      Outcome& outcome = outcomes[j];
      outcome = i == 0 ? Outcome{before, after} : outcome;
      outcome.saved_us += (1 - (after / before)) * share_us;
      outcome.swaps_ties |= swaps_ties;
      outcome.differs |= statement.at("result") != "equal" && !swaps_ties;
    }
    covered_us += share_us;
    shapes.push_back(describe_shape(*copies_[i].copy));
  }
  if (answers.empty()) {
    return note_no_advice(site, why);
  }
  const auto varies = [](std::optional<CountRange> one) { return one && one->least != one->most; };
  if (shapes.size() > 1 || covered_us < 0.9 * site.gpu_us || varies(site.k) ||
      varies(site.row_length) ||
      (site.rows && site.rows->least > 1 && copies_.front().copy->row_length == 0)) {
    site.notes.push_back(fmt::format(
        "It is measured only at {}, which stands for calls of about as many keys: {} of its time. "
        "The times below are of the first shape.",
        fmt::join(shapes, "; "), format_share(std::min(covered_us / site.gpu_us, 1.0))));
  }
  advise(outcomes, covered_us);
}

void PythonTrial::advise(const std::vector<Outcome>& outcomes, double covered_us) {
  Site& site = observed_->site;
  double best_us = 0;
  for (std::size_t j = 0; j < outcomes.size(); ++j) {
    const Alternative& alternative = alternatives_[j];
    const Outcome& outcome = outcomes[j];
    if (outcome.differs) {
      site.notes.push_back(concat("To ", alternative.change, " gave another result."));
    } else if (outcome.saved_us >= best_us + (least_gain * (covered_us - best_us))) {
      // The rules that ask for more come later, and must earn their place.
      best_us = outcome.saved_us;
      site.advice.insert(
          site.advice.begin(),
          {.change = alternative.change +
                     (outcome.swaps_ties ? ", which orders ties by their index" : ""),
           .code = alternative.code,
           .before_us = outcome.before_us,
           .after_us = outcome.after_us,
           .saved_us = outcome.saved_us,
           .key_type =
               alternative.key ? std::optional(concat(name_of(*alternative.key))) : std::nullopt,
           .rests_on_data = alternative.rests_on_data,
           .equals = spec_.language == Language::torch ? "PyTorch" : "CuPy"});
    }
  }
  if (site.advice.empty()) {
    site.notes.push_back(fmt::format("Nothing is faster, of {} measured on its data.",
                                     counted(outcomes.size(), "alternative")));
  }
}

std::optional<int> run_python_trials(std::vector<PythonTrial>& trials, const PythonSetup& setup,
                                     const Interrupts& interrupts) {
  std::map<std::string, std::vector<PythonTrial*>> by_interpreter;
  for (PythonTrial& trial : trials) {
    by_interpreter[trial.interpreter()].push_back(&trial);
  }
  for (const auto& [interpreter, own] : by_interpreter) {
    std::vector<std::string> samples;
    std::vector<std::size_t> starts{0};
    for (const PythonTrial* trial : own) {
      std::ranges::move(trial->samples(setup.device), std::back_inserter(samples));
      starts.push_back(samples.size());
    }
    const Answers answers = ask_python(interpreter, samples, setup, interrupts);
    const auto answer_at = [&](std::size_t place) {
      return answers.lines.begin() +
             static_cast<std::ptrdiff_t>(std::min(place, answers.lines.size()));
    };
    for (std::size_t i = 0; i < own.size(); ++i) {
      own[i]->conclude({answer_at(starts[i]), answer_at(starts[i + 1])}, answers.why_no_more,
                       setup.rounds);
    }
    if (answers.interrupt) {
      return answers.interrupt;
    }
  }
  return std::nullopt;
}

}  // namespace cubscope
