#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace cubscope {

struct ModuleSymbols {
  /// By address. One that lies in no function's symbol is left out: addr2line would give it the
  /// nearest name, which in a stripped library is another function's.
  std::map<std::uint64_t, std::string> functions;
  bool may_have_lines = false;
};

/// Empty if the file is gone, or is no 64-bit ELF.
ModuleSymbols read_symbols(const std::string& module, const std::set<std::uint64_t>& addresses);

}  // namespace cubscope
