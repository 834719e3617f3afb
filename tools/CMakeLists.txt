cubscope_library(commands STATIC
  SOURCES
    cli/bits_command.cpp
    cli/check_command.cpp
    cli/check_options.cpp
    cli/checked_run.cpp
    cli/command_line.cpp
    cli/compare_command.cpp
    cli/compiler_flags.cpp
    cli/completion.cpp
    cli/context.cpp
    cli/ctest.cpp
    cli/diagnose_command.cpp
    cli/history_command.cpp
    cli/list_command.cpp
    cli/locations.cpp
    cli/on_demand.cpp
    cli/options.cpp
    cli/profile_command.cpp
    cli/program_outputs.cpp
    cli/progress.cpp
    cli/repeated_input.cpp
    cli/report_command.cpp
    cli/reproduce.cpp
    cli/run_command.cpp
    cli/sanitized_runs.cpp
    cli/signal_relay.cpp
    cli/source_paths.cpp
    cli/suppression_file.cpp
    cli/temporary_file.cpp
    cli/terminal.cpp
    cli/tune_command.cpp
    cli/user_program.cpp
    cli/workloads.cpp
  PUBLIC cubscope::bench
  PRIVATE cubscope::sanitizer cubscope::profiles cubscope::tuner fmt::fmt Boost::headers
    CLI11::CLI11 nlohmann_json::nlohmann_json)
file(RELATIVE_PATH installed_from_program
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/cubscope")
file(RELATIVE_PATH headers_from_installed
  "${CMAKE_INSTALL_FULL_LIBDIR}/cubscope" "${CMAKE_INSTALL_FULL_INCLUDEDIR}/cubscope")
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(cubscope_commands PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1>")
configure_file(cli/folders.hpp.in generated/folders.hpp @ONLY)
target_include_directories(cubscope_commands PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Whatever links the library gets main(); its cases register themselves.
cubscope_library(main INTERFACE PUBLIC cubscope::commands)
foreach(source tools/cli/main.cpp bench/run/code_probe.cu)
  target_sources(cubscope_main INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${source}>"
    "$<INSTALL_INTERFACE:${installed_headers}/${source}>")
endforeach()
target_compile_definitions(cubscope_main INTERFACE
  "$<INSTALL_INTERFACE:CUBSCOPE_INSTALLED=\"$<INSTALL_PREFIX>/${installed_files}\">")

add_executable(cubscope)
cubscope_compile_settings(cubscope)
target_link_libraries(cubscope PRIVATE cubscope::cases cubscope::main)
add_dependencies(cubscope cubscope_checker cubscope_profiler)
foreach(part cubscope_misuse cubscope_calls)
  if(TARGET ${part})
    add_dependencies(cubscope ${part})
  endif()
endforeach()
set_target_properties(cubscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# For scripts/gate_rates/rates.py.
if(CUBSCOPE_BUILD_TESTS AND NOT CUBSCOPE_CHECK_ONLY)
  add_executable(cubscope_slowed scripts/gate_rates/delay.cu scripts/gate_rates/slowed.cpp)
  cubscope_compile_settings(cubscope_slowed)
  target_link_libraries(cubscope_slowed PRIVATE cubscope::cases cubscope::commands)
endif()
