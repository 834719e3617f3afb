# CMake knows nvcc's C++20 flag only from 3.25.2, and Debian 12 has 3.25.1.
macro(cubscope_allow_cuda_20)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 ${ARGV})
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 ${ARGV})
    set(CMAKE_CUDA_COMPILE_FEATURES ${CMAKE_CUDA_COMPILE_FEATURES} cuda_std_20 ${ARGV})
    set(CMAKE_CUDA20_COMPILE_FEATURES cuda_std_20 ${ARGV})
  endif()
endmacro()
