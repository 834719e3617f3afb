cubscope_library(main STATIC
  SOURCES
    check_command.cpp
    checked_run.cpp
    command_line.cpp
    context.cpp
    diagnose_command.cpp
    list_command.cpp
    progress.cpp
    run_command.cpp
    subprocess.cpp
  PUBLIC cubscope::bench
  PRIVATE cubscope::calls Boost::headers CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
configure_file(locations.hpp.in generated/locations.hpp @ONLY)
target_include_directories(cubscope_main PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Whatever links the library gets main(); its cases register themselves.
target_sources(cubscope_main INTERFACE main.cpp)

add_executable(cubscope)
cubscope_compile_settings(cubscope)
target_link_libraries(cubscope PRIVATE cubscope::cases cubscope::main)
add_dependencies(cubscope cubscope_checker cubscope_misuse)
set_target_properties(cubscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
