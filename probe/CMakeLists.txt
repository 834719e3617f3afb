# The command uses this part too, to read what a program recorded. It makes no CUDA call.
cubscope_library(probe STATIC
  SOURCES
    attribution.cpp
    call_stacks.cpp
    debug_info.cpp
    framework_call.cpp
    kernel_names.cpp
    library_files.cpp
    mapped_store.cpp
    python_stacks.cpp
    symbolizer.cpp
    type_layouts.cpp
    type_names.cpp
  PUBLIC cubscope::core
  PRIVATE Libdw::Libdw Boost::headers ${CMAKE_DL_LIBS})

cubscope_library(driver_calls STATIC SOURCES cupti.cpp driver_calls.cpp
  PUBLIC cubscope::gpu PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(cubscope_driver_calls SYSTEM PUBLIC
  $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
get_filename_component(toolkit "${CUDAToolkit_BIN_DIR}" DIRECTORY)
target_compile_definitions(cubscope_driver_calls PRIVATE "CUBSCOPE_TOOLKIT=\"${toolkit}\"")
set_target_properties(cubscope_probe cubscope_driver_calls PROPERTIES POSITION_INDEPENDENT_CODE ON)

# A library that users' programs load. It lies beside the command, which passes it on.
function(cubscope_injected_library name)
  cubscope_library(${name} MODULE ${ARGN} cubscope::driver_calls)
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  target_link_options(cubscope_${name} PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,defs")
  # The program may have loaded an older libstdc++ than this compiler's.
  target_link_options(cubscope_${name} PRIVATE -static-libstdc++)
  set_target_properties(cubscope_${name} PROPERTIES
    LINK_DEPENDS "${exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
endfunction()
