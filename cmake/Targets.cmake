# CMake knows nvcc's C++20 flag only from 3.25.2, and Debian 12 has 3.25.1.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
  list(APPEND CMAKE_CUDA20_COMPILE_FEATURES cuda_std_20)
endif()

# The language level and warnings of the project's own code.
function(cubscope_compile_settings target)
  # Designated initialisers leave out what has a default, on purpose.
  set(warnings -Wall -Wextra -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlaps in correct uses of std::string.
    list(APPEND warnings -Wno-restrict)
  endif()
  list(JOIN warnings "," nvcc_warnings)
  target_compile_features(${target} PUBLIC cxx_std_20 cuda_std_20)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic;-Wshadow;-Wconversion>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=${nvcc_warnings}>")
  set_target_properties(${target} PROPERTIES
    COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})
endfunction()

# cubscope_library(name STATIC|OBJECT SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes cubscope::name.
function(cubscope_library name kind)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(cubscope_${name} ${kind} ${arg_SOURCES})
  add_library(cubscope::${name} ALIAS cubscope_${name})
  target_link_libraries(cubscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  cubscope_compile_settings(cubscope_${name})
endfunction()
