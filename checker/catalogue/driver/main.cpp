#include <algorithm>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <tuple>

#include "checker/catalogue/entry.hpp"
#include "reports/files/json.hpp"

// The program that `cubscope diagnose` starts for each attempt. It prints JSON.

namespace cubscope::misuse {
namespace {

struct Registered {
  Entry::Description description;
  const char* file;
};

std::vector<Registered>& catalogue() {
  static std::vector<Registered> entries;
  return entries;
}

std::string list() {
  std::vector<Diagnosis> diagnoses;
  for (const auto& [entry, file] : catalogue()) {
    diagnoses.push_back({entry.name, entry.rule, file, std::string(name_of(entry.level)),
                         entry.symptom, entry.cause, entry.fix, entry.investigation});
  }
  std::ranges::sort(diagnoses, {},
                    [](const Diagnosis& one) { return std::tie(one.rule, one.name); });
  return to_json(Results{.diagnoses = diagnoses});
}

std::function<void(Fixture&)> find_version(const std::string& name, const std::string& version) {
  const auto found = std::ranges::find(
      catalogue(), name, [](const Registered& one) { return std::string(one.description.name); });
  if (found == catalogue().end()) {
    throw std::invalid_argument("there is no entry " + name);
  }
  const Entry::Description& entry = found->description;
  if (version == "wrong" || version == "fixed") {
    return version == "wrong" ? entry.wrong : entry.fixed;
  }
  const Investigation table = entry.investigation.value_or(Investigation{});
  const std::size_t columns = table.columns.size();
  for (std::size_t number = 0; number < table.rows.size() * columns; ++number) {
    if (version == std::to_string(number)) {
      return [&entry, number, columns](Fixture& fixture) {
        entry.variation(fixture, number / columns, number % columns);
      };
    }
  }
  throw std::invalid_argument(name + " has no version " + version);
}

std::string answer(const std::vector<std::string>& arguments) {
  if (arguments == std::vector<std::string>{"list"}) {
    return list();
  }
  const bool bare = arguments.size() == 3 && arguments[2] == "--bare";
  if (arguments.size() != 2 && !bare) {
    throw std::invalid_argument(
        "usage: cubscope_misuse list | NAME wrong|fixed|VARIATION [--bare]");
  }
  return to_json(Fixture::attempt(find_version(arguments[0], arguments[1]), bare));
}

}  // namespace

Entry::Entry(Description description, std::source_location place) {
  catalogue().push_back({std::move(description), place.file_name()});
}

}  // namespace cubscope::misuse

int main(int argc, char** argv) {
  try {
    std::fputs(cubscope::misuse::answer({argv + 1, argv + argc}).c_str(), stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cubscope_misuse: %s\n", error.what());
    return 2;
  }
}
