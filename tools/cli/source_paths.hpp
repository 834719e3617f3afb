#pragma once

#include "reports/model/results.hpp"

namespace cubscope {

/// Makes the files of findings and their callers paths from the root of the git repository around
/// the current folder, or else from that folder. A finding has the path that the compiler was
/// given, which may start in any folder. Files that cannot be told stay as they are.
void place_in_repository(Results& results);

}  // namespace cubscope
