cubscope_library(commands STATIC
  SOURCES
    alternate.cpp
    bits_command.cpp
    check_command.cpp
    checked_run.cpp
    command_line.cpp
    compare_command.cpp
    completion.cpp
    context.cpp
    diagnose_command.cpp
    list_command.cpp
    locations.cpp
    options.cpp
    progress.cpp
    report_commands.cpp
    reproduce.cpp
    run_command.cpp
    source_paths.cpp
    subprocess.cpp
    suppression_file.cpp
    terminal.cpp
  PUBLIC cubscope::bench
  PRIVATE cubscope::calls fmt::fmt $<BUILD_INTERFACE:Boost::headers>
    $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
file(RELATIVE_PATH installed_from_program
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/cubscope")
configure_file(folders.hpp.in generated/folders.hpp @ONLY)
target_include_directories(cubscope_commands PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Whatever links the library gets main(); its cases register themselves.
cubscope_library(main INTERFACE PUBLIC cubscope::commands)
target_sources(cubscope_main INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/main.cpp>"
  "$<INSTALL_INTERFACE:${installed_headers}/tools/main.cpp>")
target_compile_definitions(cubscope_main INTERFACE
  "$<INSTALL_INTERFACE:CUBSCOPE_INSTALLED=\"$<INSTALL_PREFIX>/${installed_files}\">")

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
