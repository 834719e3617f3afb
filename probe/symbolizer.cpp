#include "probe/symbolizer.hpp"

#include <dwarf.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "probe/debug_info.hpp"

// From return addresses to functions and lines, through libdw. Its look-ups of one address search a
// module's whole symbol table or a unit's whole tree, so those are gone through once here, for all
// the addresses together.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

/// What is known of an address in one module.
struct CodeAt {
  /// Empty outside every function's symbol: in a stripped library the nearest is another's.
  std::string symbol;
  std::vector<Dwarf_Die> functions;  ///< From the outermost. Only while its unit is being read.
  std::vector<SourceFrame> frames;   ///< From the innermost; none without a line.
};

using Addresses = std::map<std::uint64_t, CodeAt>;

/// A return address may belong to the next line, or the next function.
std::uint64_t call_before(const ModuleAddress& frame) { return frame.offset - 1; }

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

void add_symbols(Dwfl_Module* module, Addresses& addresses) {
  for (int i = 0, count = dwfl_module_getsymtab(module); i < count; ++i) {
    GElf_Sym symbol{};
    GElf_Addr start = 0;
    const char* name =
        dwfl_module_getsym_info(module, i, &symbol, &start, nullptr, nullptr, nullptr);
    if (name == nullptr || GELF_ST_TYPE(symbol.st_info) != STT_FUNC) {
      continue;
    }
    for (auto at = addresses.lower_bound(start);
         at != addresses.end() && at->first - start < symbol.st_size; ++at) {
      at->second.symbol = name;
    }
  }
}

/// One compilation unit's debug information.
class Unit {
 public:
  Unit(Dwarf_Die root, Dwarf_Die tree, Dwarf_Addr bias, Addresses& addresses)
      : root_(root), tree_(tree), bias_(bias), addresses_(addresses) {}

  void add_frames() {
    // Several units may claim an inline function, of which the linker kept one copy.
    std::vector<Addresses::iterator> own = within(root_);
    std::erase_if(own,
                  [&](auto at) { return !at->second.frames.empty() || at->first < shadowed_; });
    if (own.empty()) {
      return;
    }
    for (const Addresses::iterator at : own) {
      at->second.functions.clear();
    }
    find_functions();
    for (const Addresses::iterator at : own) {
      at->second.frames = frames_at(at->first, at->second.functions);
    }
  }

 private:
  std::vector<Addresses::iterator> within(Dwarf_Die& die) {
    std::vector<Addresses::iterator> found;
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) {
      if (begin == 0) {
        // Code that the linker dropped. libdw mixes its lines with those of what lies there.
        shadowed_ = std::max(shadowed_, end + bias_);
        continue;
      }
      for (auto at = addresses_.lower_bound(begin + bias_);
           at != addresses_.end() && at->first < end + bias_; ++at) {
        found.push_back(at);
      }
    }
    return found;
  }

  /// No branch is skipped: a lambda's function lies in the
  /// entry of the function that defines it, but outside that one's addresses.
  void find_functions() {
    for_each_entry(tree_, [&](Dwarf_Die& die) {
      if (const int tag = dwarf_tag(&die);
          tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
        for (const Addresses::iterator at : within(die)) {
          std::vector<Dwarf_Die>& functions = at->second.functions;
          functions.resize(tag == DW_TAG_subprogram ? 0 : functions.size());
          functions.push_back(die);
        }
      }
    });
  }

  /// The line table has the innermost function's line, and each inlined function its caller's.
  std::vector<SourceFrame> frames_at(std::uint64_t address, std::vector<Dwarf_Die> functions) {
    Dwarf_Line* row = dwarf_getsrc_die(&root_, address - bias_);
    int line = 0;
    const bool has_line = row != nullptr && dwarf_lineno(row, &line) == 0;
    std::vector<SourceFrame> frames{has_line ? frame(dwarf_linesrc(row, nullptr, nullptr), line)
                                             : SourceFrame{}};
    for (; !functions.empty(); functions.pop_back()) {
      Dwarf_Die& function = functions.back();
      frames.back().symbol = name_of(function);
      if (functions.size() > 1) {
        frames.push_back(caller_of(function));
      }
    }
    return frames;
  }

  SourceFrame caller_of(Dwarf_Die& inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files* files = nullptr;
    if (dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&root_, &files, nullptr) != 0) {
      return {};
    }
    return frame(dwarf_filesrc(files, file, nullptr, nullptr), static_cast<int>(line));
  }

  SourceFrame frame(const char* file, int line) {
    if (file == nullptr || line == 0) {
      return {};
    }
    const fs::path folder = text_of(root_, DW_AT_comp_dir);
    return {.file = (folder / file).lexically_normal(), .line = line};
  }

  static std::string text_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    return or_empty(dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute)));
  }

  static std::string name_of(Dwarf_Die& function) {
    const std::string mangled = text_of(function, DW_AT_linkage_name);
    return mangled.empty() ? text_of(function, DW_AT_name) : mangled;
  }

  Dwarf_Die root_;
  Dwarf_Die tree_;
  Dwarf_Addr bias_;
  Addresses& addresses_;
  Dwarf_Addr shadowed_ = 0;  ///< No line below this address is certain.
};

void read_module(const std::string& path, Addresses& addresses) {
  visit_module(path, [&](Dwfl_Module* module) {
    add_symbols(module, addresses);
    for_each_unit(module, [&](Dwarf_Die root, Dwarf_Die tree, Dwarf_Addr bias) {
      Unit(root, tree, bias, addresses).add_frames();
    });
  });
}

}  // namespace

std::vector<std::vector<SourceFrame>> symbolize(const std::vector<CallStack>& stacks) {
  std::map<std::string, Addresses> modules;
  for (const CallStack& stack : stacks) {
    for (const ModuleAddress& frame : stack) {
      modules[frame.module][call_before(frame)];
    }
  }
  for (auto& [path, addresses] : modules) {
    if (!is_system_module(path)) {
      read_module(path, addresses);
    }
    for (auto& [address, code] : addresses) {
      if (code.frames.empty() || code.frames.back().line == 0) {
        code.frames = {SourceFrame{}};
      }
      // The symbol table has the qualified name of a static function too.
      if (!code.symbol.empty()) {
        code.frames.back().symbol = code.symbol;
      }
      for (SourceFrame& frame : code.frames) {
        frame.module = path;
        frame.address = address;
      }
    }
  }
  std::vector<std::vector<SourceFrame>> symbolized;
  for (const CallStack& stack : stacks) {
    std::vector<SourceFrame>& frames = symbolized.emplace_back();
    for (const ModuleAddress& frame : stack) {
      std::ranges::copy(modules.at(frame.module).at(call_before(frame)).frames,
                        std::back_inserter(frames));
    }
  }
  return symbolized;
}

}  // namespace cubscope
