if(CUBSCOPE_CHECK_ONLY)
  return()
endif()

# One for each family that calls it, so that a build of some families compiles no more.
set(compiled_kernels "")
foreach(part sort segmented_sort topk)
  cubscope_library(native_${part} STATIC SOURCES native/${part}.cu PUBLIC cubscope::kernels)
  set_target_properties(cubscope_native_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  list(APPEND compiled_kernels cubscope::native_${part})
endforeach()

if(NOT CUBSCOPE_FAMILIES STREQUAL "all")
  return()
endif()

# The package, which PYTHONPATH=build/python finds.
set(package "${CMAKE_CURRENT_BINARY_DIR}/cubscope")
file(MAKE_DIRECTORY "${package}")
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cubscope"
  cubscope/*.py cubscope/py.typed)
foreach(source IN LISTS sources)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/cubscope/${source}" "${package}/${source}" SYMBOLIC)
endforeach()

add_library(cubscope_calls MODULE native/axis.cu native/routing.cpp)
cubscope_compile_settings(cubscope_calls)
target_link_libraries(cubscope_calls PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${compiled_kernels}>" CUDA::cudart_static)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map")
target_link_options(cubscope_calls PRIVATE
  "LINKER:--version-script=${exports}" "LINKER:-z,defs" -static-libstdc++)
set_target_properties(cubscope_calls PROPERTIES
  LINK_DEPENDS "${exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
