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
  foreach(sanitizer IN LISTS CUBSCOPE_SANITIZERS)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${sanitizer};-fno-sanitize-recover=all>"
      "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fsanitize=${sanitizer},-fno-sanitize-recover=all>")
    target_link_options(${target} PUBLIC "$<HOST_LINK:-fsanitize=${sanitizer}>")
  endforeach()
  set_target_properties(${target} PROPERTIES
    COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})
endfunction()

# For kernels that run inside users' programs, on whichever card those have. They are compiled once,
# to PTX of the oldest architecture, and from that to machine code for the chosen ones.
# A second argument names another oldest than 75.
function(cubscope_run_on_every_gpu target)
  set(oldest 75 ${ARGN})
  list(GET oldest -1 oldest)
  set(code compute_${oldest})
  foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(NOT architecture MATCHES "^([0-9]+)" OR CMAKE_MATCH_1 LESS oldest)
      # CMake knows what `native` and the like stand for, so its own flags stay.
      set(code compute_${oldest})
      break()
    endif()
    string(APPEND code ",sm_${CMAKE_MATCH_1}")
  endforeach()
  if(NOT code STREQUAL compute_${oldest})
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_${oldest},code=[${code}]>")
endfunction()

# Compiles these sources, of one language, as one file. Most of a file's time goes on its headers,
# CUB's above all, and a batch reads those once. So no two of them may have a local name in common.
# CMake's own unity builds take CUDA only from 3.31.
function(cubscope_batch target name)
  if(NOT ARGN)
    return()
  endif()
  set(includes "")
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
    string(APPEND includes "#include \"${path}\"  // NOLINT(bugprone-suspicious-include)\n")
    get_filename_component(extension "${source}" LAST_EXT)
  endforeach()
  set(batch "${CMAKE_CURRENT_BINARY_DIR}/batches/${name}${extension}")
  file(CONFIGURE OUTPUT "${batch}" CONTENT "${includes}")
  target_sources(${target} PRIVATE "${batch}")
endfunction()

# One batch of the CUDA sources, and one of each folder's others.
function(cubscope_sources target)
  set(batches "")
  foreach(source IN LISTS ARGN)
    get_filename_component(folder "${source}" DIRECTORY)
    if(source MATCHES "\\.cu$")
      set(folder device)
    endif()
    string(MAKE_C_IDENTIFIER "${target}_${folder}" batch)
    list(APPEND batches ${batch})
    list(APPEND in_${batch} ${source})
  endforeach()
  list(REMOVE_DUPLICATES batches)
  foreach(batch IN LISTS batches)
    cubscope_batch(${target} ${batch} ${in_${batch}})
  endforeach()
endfunction()

# cubscope_library(name KIND [SOURCES ...] [PUBLIC ...] [PRIVATE ...]) makes cubscope::name, which
# has the same name once installed.
function(cubscope_library name kind)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(cubscope_${name} ${kind})
  add_library(cubscope::${name} ALIAS cubscope_${name})
  set_target_properties(cubscope_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY cubscope_libraries cubscope_${name})
  if(kind STREQUAL "INTERFACE")
    target_link_libraries(cubscope_${name} INTERFACE ${arg_PUBLIC})
  else()
    cubscope_sources(cubscope_${name} ${arg_SOURCES})
    # Once installed, cubscopeConfig.cmake says where other projects' libraries are.
    list(TRANSFORM arg_PRIVATE REPLACE "^(benchmark|Boost|CLI11|fmt|Libdw|nlohmann_json)::.+"
      "$<BUILD_INTERFACE:\\0>")
    target_link_libraries(cubscope_${name} PUBLIC ${arg_PUBLIC}
      PRIVATE ${arg_PRIVATE} $<INSTALL_INTERFACE:cubscope::dependencies>)
    cubscope_compile_settings(cubscope_${name})
  endif()
endfunction()

# Launching from the device needs -rdc=true, which changes the registers that CUB's kernels use.
# So such code is linked apart, with a copy of CUB in a namespace of its own.
function(cubscope_device_launches name source library)
  cubscope_library(${name} STATIC SOURCES ${source} PUBLIC ${library})
  target_compile_definitions(cubscope_${name} PRIVATE CUB_WRAPPED_NAMESPACE=cubscope_cdp)
  set_target_properties(cubscope_${name} PROPERTIES
    CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
endfunction()
