#pragma once

#include <string>
#include <tuple>

#include "text.hpp"

namespace cubscope {

struct CodePlace {
  std::string file;
  int line = 0;
  std::string function;
  std::string module;

  bool operator==(const CodePlace& other) const {
    return std::tie(file, line, function, module) ==
           std::tie(other.file, other.line, other.function, other.module);
  }

  /// "grid.cu:88", or else "update in libgrid.so"
  [[nodiscard]] std::string describe() const {
    const auto last_part = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
    if (line != 0) {
      return concat(last_part(file), ':', line);
    }
    if (module.empty()) {
      return "an unknown place";
    }
    return concat(function.empty() ? "somewhere" : function, " in ", last_part(module));
  }
};

}  // namespace cubscope
