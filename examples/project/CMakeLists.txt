# A small library with a program, a test and a benchmark, for the workflow in ../ci.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
project(leaderboard LANGUAGES CXX CUDA)

option(WITH_CHECKER "Build with cubscope's checker, and run the tests under it" OFF)
set(PLANT "" CACHE STRING "MISTAKE or SLOWDOWN, to see a red run")
if(PLANT)
  add_compile_definitions(PLANT_${PLANT})
endif()

find_package(cubscope REQUIRED)
enable_testing()
if(WITH_CHECKER)
  link_libraries(cubscope::check)
  cubscope_check_tests()
endif()

add_library(scores scores.cu)
add_executable(leaderboard leaderboard.cu)
target_link_libraries(leaderboard PRIVATE scores)

add_test(NAME few_players COMMAND leaderboard 1000)
set_tests_properties(few_players PROPERTIES SKIP_RETURN_CODE 77)

add_executable(benchmarks EXCLUDE_FROM_ALL benchmarks.cu)
target_link_libraries(benchmarks PRIVATE scores cubscope::main)
