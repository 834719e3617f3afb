cubscope_library(main STATIC
  SOURCES command_line.cpp list_command.cpp progress.cpp run_command.cpp
  PUBLIC cubscope::bench
  PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

# Whatever links the library gets main(); its cases register themselves.
target_sources(cubscope_main INTERFACE main.cpp)

add_executable(cubscope)
cubscope_compile_settings(cubscope)
target_link_libraries(cubscope PRIVATE cubscope::cases cubscope::main)
set_target_properties(cubscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
