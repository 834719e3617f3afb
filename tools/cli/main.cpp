#include "tools/cli/command_line.hpp"
#include "tools/cli/locations.hpp"

int main(int argc, char** argv) {
#ifdef CUBSCOPE_INSTALLED
  cubscope::locations::use_installed(CUBSCOPE_INSTALLED);
#endif
  return cubscope::run_command_line(argc, argv);
}
