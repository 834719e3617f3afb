cubscope_library(commands STATIC
  SOURCES
    alternate.cpp
    check_command.cpp
    checked_run.cpp
    command_line.cpp
    compare_command.cpp
    context.cpp
    diagnose_command.cpp
    list_command.cpp
    progress.cpp
    report_commands.cpp
    run_command.cpp
    subprocess.cpp
  PUBLIC cubscope::bench
  PRIVATE cubscope::calls Boost::headers CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
configure_file(locations.hpp.in generated/locations.hpp @ONLY)
target_include_directories(cubscope_commands PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Whatever links the library gets main(); its cases register themselves.
add_library(cubscope_main INTERFACE)
add_library(cubscope::main ALIAS cubscope_main)
target_link_libraries(cubscope_main INTERFACE cubscope::commands)
target_sources(cubscope_main INTERFACE main.cpp)

add_executable(cubscope)
cubscope_compile_settings(cubscope)
target_link_libraries(cubscope PRIVATE cubscope::cases cubscope::main)
add_dependencies(cubscope cubscope_checker cubscope_misuse)
set_target_properties(cubscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# For gate_rates/rates.py.
if(CUBSCOPE_BUILD_TESTS)
  add_executable(cubscope_slowed gate_rates/delay.cu gate_rates/slowed.cpp)
  cubscope_compile_settings(cubscope_slowed)
  target_link_libraries(cubscope_slowed PRIVATE cubscope::cases cubscope::commands)
endif()
