#include "tools/checked_run.hpp"

#include "tools/locations.hpp"

namespace cubscope {

CheckedRun::CheckedRun(const std::vector<std::string>& command, Level level,
                       const std::string& suppressions, const TemporaryFile* output)
    : ledger_(file_.path()),
      process_(command,
               {{variables::ledger, file_.path()},
                // Another build's library may lay the ledger out differently.
                {variables::library, locations::checker()},
                {variables::level, std::string(name_of(level))},
                {variables::suppress, suppressions}},
               output) {}

}  // namespace cubscope
