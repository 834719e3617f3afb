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

# cubscope_library(name KIND [SOURCES ...] [PUBLIC ...] [PRIVATE ...]) makes cubscope::name, which
# has the same name once installed.
function(cubscope_library name kind)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(cubscope_${name} ${kind} ${arg_SOURCES})
  add_library(cubscope::${name} ALIAS cubscope_${name})
  set_target_properties(cubscope_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY cubscope_libraries cubscope_${name})
  if(kind STREQUAL "INTERFACE")
    target_link_libraries(cubscope_${name} INTERFACE ${arg_PUBLIC})
  else()
    target_link_libraries(cubscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    cubscope_compile_settings(cubscope_${name})
  endif()
endfunction()
