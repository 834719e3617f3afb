cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
project(own_cases LANGUAGES CXX CUDA)

set(CUBSCOPE_URL "" CACHE STRING "A git URL to build cubscope from, if it is not installed")
set(CUBSCOPE_TAG main CACHE STRING "The commit to take from there")

if(CUBSCOPE_URL)
  include(FetchContent)
  set(CUBSCOPE_FAMILIES reduce CACHE STRING "Fewer families build sooner")
  FetchContent_Declare(cubscope GIT_REPOSITORY "${CUBSCOPE_URL}" GIT_TAG "${CUBSCOPE_TAG}")
  FetchContent_MakeAvailable(cubscope)
else()
  find_package(cubscope REQUIRED)
endif()

add_executable(own_cases atomic_sum.cu reverse.cu)
target_link_libraries(own_cases PRIVATE cubscope::cases cubscope::main)
