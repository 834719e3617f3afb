cmake_minimum_required(VERSION 3.25)

include(cmake/ChooseCuda.cmake)
project(cubscope VERSION 0.1.0 LANGUAGES CXX CUDA)

option(CUBSCOPE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CUBSCOPE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(CUBSCOPE_CHECK_ONLY "Leave out the benchmarks, the catalogue and the tests" OFF)
set(CUBSCOPE_SANITIZERS "" CACHE STRING "For the host code, such as address;undefined")
set(CUBSCOPE_FAMILIES all CACHE STRING "The families to build, such as sort;topk")
set(CUBSCOPE_CCCL "" CACHE PATH "A prefix or a checkout of CCCL, in place of the toolkit's")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(ccache ccache NO_CACHE)
  if(ccache)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${ccache}")
    set(CMAKE_CUDA_COMPILER_LAUNCHER "${ccache}")
  endif()
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# With the runtime linked in, the program starts on a machine without a driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
# The toolkit's CUPTI is seldom on the loader's path.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(CUDAToolkit REQUIRED)
if(CUDAToolkit_VERSION VERSION_LESS 12.4 OR CUDAToolkit_VERSION VERSION_GREATER_EQUAL 14)
  message(FATAL_ERROR "cubscope works with CUDA 12.4 to 13, and ${CMAKE_CUDA_COMPILER} is "
    "${CUDAToolkit_VERSION}. Choose another with CUDACXX.")
endif()
find_package(benchmark 1.7 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

include(cmake/ChooseCccl.cmake)
include_directories(BEFORE SYSTEM ${cccl_headers})
# nvcc names its own headers with -I, and they hold nv/ and, up to CUDA 12, all of CCCL. That folder
# would come first unless it is a system folder too.
if(cccl_headers)
  list(TRANSFORM cccl_headers PREPEND "-isystem=" OUTPUT_VARIABLE first)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND "-isystem=" OUTPUT_VARIABLE last)
  list(APPEND first ${last})
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${first}>")
endif()

include(cmake/CudaStandard.cmake)
cubscope_allow_cuda_20()
include(cmake/Targets.cmake)

include(GNUInstallDirs)
set(installed_files ${CMAKE_INSTALL_LIBDIR}/cubscope)
set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/cubscope)

add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(gpu)
add_subdirectory(validators)
add_subdirectory(probe)
add_subdirectory(reports)
add_subdirectory(bench)
add_subdirectory(cases)
add_subdirectory(tools)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
else()
  cubscope_allow_cuda_20(PARENT_SCOPE)
  # Another project builds only what it links.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(CUBSCOPE_BUILD_TESTS AND NOT CUBSCOPE_CHECK_ONLY)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
