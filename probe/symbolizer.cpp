#include "probe/symbolizer.hpp"

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <regex>
#include <sstream>

#include "probe/elf_symbols.hpp"
#include "probe/tool_output.hpp"

namespace cubscope {
namespace {

/// A return address may belong to the next line, or the next function.
std::uint64_t call_before(const ModuleAddress& frame) { return frame.offset - 1; }

/// In DWARF 5, addr2line takes a line table's file 1 for its file 0, which with nvcc is a temporary
/// file. These are the right paths, by the name of that one.
std::map<std::string, std::string> first_files(const std::string& module) {
  std::istringstream lines(output_of({"readelf", "--debug-dump=rawline", module}));
  const std::regex entry(R"(^ +(\d+)\t(?:(\d+)\t)?\(.*?\): (.*))");
  std::map<std::string, std::string> files;
  std::map<std::string, std::filesystem::path> folders;
  std::string unit;
  std::smatch parts;
  for (std::string line; std::getline(lines, line);) {
    if (line.find('\t') == std::string::npos || !std::regex_match(line, parts, entry)) {
      continue;
    }
    if (!parts[2].matched) {
      folders[parts[1]] = parts[3].str();
    } else if (parts[1] == "0") {
      unit = std::filesystem::path(parts[3].str()).filename();
    } else if (parts[1] == "1") {
      files[unit] = (folders["0"] / folders[parts[2]] / parts[3].str()).lexically_normal();
    }
  }
  return files;
}

void mend_files(const std::string& module,
                std::map<std::uint64_t, std::vector<SourceFrame>>& found) {
  std::optional<std::map<std::string, std::string>> files;
  for (auto& [address, frames] : found) {
    for (SourceFrame& frame : frames) {
      if (frame.file.ends_with(".cudafe1.cpp")) {
        files = files ? files : first_files(module);
        const auto right = files->find(std::filesystem::path(frame.file).filename());
        frame.file = right != files->end() ? right->second : frame.file;
      }
    }
  }
}

}  // namespace

Symbolizer::Symbolizer(const std::vector<CallStack>& stacks) {
  std::map<std::string, std::set<std::uint64_t>> wanted;
  for (const CallStack& stack : stacks) {
    for (const ModuleAddress& frame : stack) {
      wanted[frame.module].insert(call_before(frame));
    }
  }
  for (const auto& [module, addresses] : wanted) {
    ModuleSymbols symbols =
        is_system_module(module) ? ModuleSymbols{} : read_symbols(module, addresses);
    for (const std::uint64_t address : addresses) {
      frames_[module][address] = {{symbols.functions[address], "", 0, module, address}};
    }
    if (symbols.may_have_lines) {
      try {
        add_lines(module, addresses);
      } catch (const std::runtime_error& error) {
        failures_.insert(concat("Sites have no lines: ", error.what(), '.'));
      }
    }
  }
}

void Symbolizer::add_lines(const std::string& module, const std::set<std::uint64_t>& addresses) {
  std::vector<std::string> command{"addr2line", "--addresses", "--functions", "--inlines",
                                   "--exe=" + module};
  for (const std::uint64_t address : addresses) {
    command.push_back(concat(std::hex, address));
  }
  // Each address is followed by a function and a place, for each function that it lies in.
  std::map<std::uint64_t, std::vector<SourceFrame>> found;
  std::istringstream lines(output_of(command));
  std::uint64_t address = 0;
  for (std::string function, place; std::getline(lines, function);) {
    if (function.starts_with("0x")) {
      address = std::stoull(function, nullptr, 16);
    } else if (std::getline(lines, place)) {
      const std::size_t colon = std::min(place.rfind(':'), place.size() - 1);
      const auto line = static_cast<int>(std::strtol(&place[colon + 1], nullptr, 10));
      const std::string file = std::filesystem::path(place.substr(0, colon)).lexically_normal();
      found[address].push_back({function, line != 0 ? file : "", line, module, address});
    }
  }
  mend_files(module, found);
  for (auto& [at, frames] : found) {
    std::vector<SourceFrame>& known = frames_[module][at];
    if (frames.back().line != 0) {
      // The symbol table has the qualified name of a static function too.
      if (!known.empty() && !known.back().symbol.empty()) {
        frames.back().symbol = known.back().symbol;
      }
      known = std::move(frames);
    }
  }
}

std::vector<SourceFrame> Symbolizer::frames_of(const CallStack& stack) const {
  std::vector<SourceFrame> frames;
  for (const ModuleAddress& frame : stack) {
    const std::vector<SourceFrame>& inlined = frames_.at(frame.module).at(call_before(frame));
    frames.insert(frames.end(), inlined.begin(), inlined.end());
  }
  return frames;
}

}  // namespace cubscope
