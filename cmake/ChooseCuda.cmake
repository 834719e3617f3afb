# Chooses the CUDA compiler and architectures, unless the user has. Runs before project().

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  # NVIDIA's packages install the toolkit here and leave PATH alone.
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
  if(NOT CMAKE_CUDA_COMPILER)
    message(FATAL_ERROR "nvcc was not found. Install a CUDA toolkit from 12.4 on, or set CUDACXX to its nvcc.")
  endif()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # CMake's own `native` fails on a machine without a GPU.
  execute_process(
    COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities RESULT_VARIABLE query_status ERROR_QUIET TIMEOUT 30)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
  set(architectures "")
  foreach(capability IN LISTS capabilities)
    # CUDA 13 builds for nothing older than sm_75.
    if(query_status EQUAL 0 AND capability VERSION_GREATER_EQUAL 7.5)
      string(REPLACE "." "" architecture "${capability}")
      list(APPEND architectures ${architecture})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  if(NOT architectures)
    set(architectures 90)
    message(STATUS "No usable GPU found: building for sm_90 plus PTX")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
endif()
