#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "profiler/sites/sites.hpp"
#include "tests/profiler/trace_player.hpp"
#include "tools/cli/temporary_file.hpp"

namespace cubscope::testing {

/// A process's table, filled from a trace. Its calls share one stack, so their kernels alone tell
/// the sites apart.
struct Recording {
  void play(const std::string& trace) { player.play("tests/profiler/traces/" + trace + ".trace"); }

  [[nodiscard]] std::vector<ObservedSite> sites() const {
    std::vector<AttributedRecord> records;
    records.reserve(table.record_count);
    for (std::size_t i = 0; i < table.record_count; ++i) {
      records.push_back({&file, &table.records.at(i), 0, attribution});
    }
    return gather_sites(records, 1, table.kernel_time);
  }

  /// The one whose id has `words` in it.
  [[nodiscard]] ObservedSite site(const std::string& words) const {
    std::vector<ObservedSite> found = sites();
    std::erase_if(found,
                  [&](const auto& one) { return one.site.id.find(words) == std::string::npos; });
    if (found.size() != 1) {
      throw std::logic_error(concat(found.size(), " sites are ", words));
    }
    return found.front();
  }

  TemporaryFolder folder;
  TableFile file = TableFile::create_in(folder.path());
  ProfileTable& table = file.table();
  CallStack stack;
  Attribution attribution;
  Recorder recorder{table, [this](const void* /*callee*/) -> const CallStack& { return stack; }};
  TracePlayer player{recorder};
};

}  // namespace cubscope::testing
