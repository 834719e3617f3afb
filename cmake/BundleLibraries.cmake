# Copies the shared libraries that the staged programs need into CPack's package or the wheel.
# They get names of their own, since some are loaded into users' programs, where a library of the
# same name would be taken for the system's.
cmake_minimum_required(VERSION 3.25)

find_program(patchelf patchelf)
if(NOT patchelf)
  message(FATAL_ERROR "Making a package needs patchelf.")
endif()

function(patch file)
  execute_process(COMMAND "${patchelf}" ${ARGN} "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(GLOB_RECURSE staged "${CPACK_TEMPORARY_DIRECTORY}/*")
set(programs ${staged})
list(FILTER programs INCLUDE REGEX "/(bin/cubscope|cubscope_misuse)$")
set(modules ${staged})
list(FILTER modules INCLUDE REGEX "/libcubscope_(checker|profiler)\\.so$")
list(GET modules 0 folder)
get_filename_component(folder "${folder}" DIRECTORY)
string(APPEND folder /bundled)

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^(ld-.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")

file(MAKE_DIRECTORY "${folder}")
set(copies "")
set(renamings "")
foreach(library IN LISTS libraries)
  get_filename_component(name "${library}" NAME)
  string(REPLACE .so -cubscope.so own_name ${name})
  file(COPY_FILE "${library}" "${folder}/${own_name}")
  patch("${folder}/${own_name}" --set-soname ${own_name})
  list(APPEND copies "${folder}/${own_name}")
  list(APPEND renamings --replace-needed ${name} ${own_name})
endforeach()

foreach(file IN LISTS programs modules copies)
  get_filename_component(place "${file}" DIRECTORY)
  file(RELATIVE_PATH path "${place}" "${folder}")
  patch("${file}" ${renamings})
  patch("${file}" --set-rpath "$ORIGIN/${path}")
endforeach()
