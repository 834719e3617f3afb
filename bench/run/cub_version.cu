#include <cub/version.cuh>

#include "bench/run/build_info.hpp"
#include "core/text.hpp"

namespace cubscope {

std::string cub_version() {
  return concat(CUB_MAJOR_VERSION, '.', CUB_MINOR_VERSION, '.', CUB_SUBMINOR_VERSION);
}

}  // namespace cubscope
