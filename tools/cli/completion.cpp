#include "tools/cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "reports/document/escape.hpp"

// `cubscope completion`: a shell script made from the program's own flags and cases.

namespace cubscope {
namespace {

/// `compgen` expands its list, so a name with any other character is left out.
std::string word_list(const std::vector<std::string>& words) {
  static const std::regex plain(R"([\w./=-]+)");
  std::set<std::string> kept;
  for (const std::string& word : words) {
    if (std::regex_match(word, plain)) {
      kept.insert(word);
    }
  }
  return fmt::format("'{}'", fmt::join(kept, " "));
}

template <class Map>
std::vector<std::string> names_in(const Map& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) {
    names.push_back(entry.first);
  }
  return names;
}

void add_registered_names(Flags& flags, const Registry& registry) {
  for (const auto& [name, family] : registry.families()) {
    for (const Axis& axis : family.axes) {
      flags["--axis"].push_back(axis.name + '=');
    }
    for (const std::string& variant : names_in(family.variants)) {
      flags["--filter"].push_back(concat(name, '/', variant, '/'));
    }
  }
}

}  // namespace

std::string completion_script(const std::string& program, std::map<std::string, Flags> commands,
                              const Registry& registry) {
  std::string cases = fmt::format("    1:*) words={} ;;\n", word_list(names_in(commands)));
  for (auto& [command, flags] : commands) {
    if (flags.contains("--axis")) {
      add_registered_names(flags, registry);
    }
    for (const auto& [flag, values] : flags) {
      if (!values.empty()) {
        cases += fmt::format("    *:{}:{}:*) words={} ;;\n", command, flag, word_list(values));
      }
    }
    cases += fmt::format("    *:{}:*:-*) words={} ;;\n", command, word_list(names_in(flags)));
  }
  return fmt::format(
      R"sh({function}() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}:$typed in
{cases}  esac
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
  [[ ${{COMPREPLY[*]}} != *= ]] || compopt -o nospace 2>/dev/null
}}
complete -o default -F {function} -- {program}
)sh",
      fmt::arg("function", '_' + std::regex_replace(program, std::regex(R"(\W)"), "_")),
      fmt::arg("cases", cases), fmt::arg("program", escape_shell(program)));
}

}  // namespace cubscope
