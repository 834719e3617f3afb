#include "tools/command_line.hpp"

int main(int argc, char** argv) { return cubscope::run_command_line(argc, argv); }
