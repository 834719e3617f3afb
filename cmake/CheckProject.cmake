# Builds a project with the checker and puts its tests under it, with no change to its sources:
#
#   cmake -B build -DCMAKE_PROJECT_INCLUDE=<prefix>/lib/cmake/cubscope/CheckProject.cmake

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/cubscopeTargets.cmake")
  message(FATAL_ERROR "Install cubscope, and name the CheckProject.cmake of its prefix")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cubscopeTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CheckTests.cmake")

set(CUBSCOPE_CHECK_RESULTS "" CACHE PATH "Where each test writes its findings")
set(CUBSCOPE_CHECK_BASELINE "" CACHE FILEPATH "Findings that are known, and fail no test")
set(CUBSCOPE_CHECK_EXCLUDE "" CACHE STRING "Tests to leave unchecked, as a regular expression")
set(CUBSCOPE_CHECK_OPTIONS "" CACHE STRING "For cubscope check, such as --level=args;--fail-on=error")
cubscope_check_tests(RESULTS "${CUBSCOPE_CHECK_RESULTS}" BASELINE "${CUBSCOPE_CHECK_BASELINE}"
  EXCLUDE "${CUBSCOPE_CHECK_EXCLUDE}" OPTIONS ${CUBSCOPE_CHECK_OPTIONS})

# By properties, since target_link_libraries must be called in the form that the project chose, and
# would put cubscope into what the project exports.
function(_cubscope_link_targets)
  _cubscope_all_directories(directories)
  set(count 0)
  foreach(directory IN LISTS directories)
    get_directory_property(has_cuda DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_COMPILER_LOADED)
    get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_property(type TARGET ${target} PROPERTY TYPE)
      if(has_cuda AND type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES cubscope::check)
        if(type MATCHES "^(STATIC|OBJECT)" AND CMAKE_DL_LIBS)
          set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${CMAKE_DL_LIBS})
        endif()
        math(EXPR count "${count} + 1")
      endif()
    endforeach()
  endforeach()
  if(count EQUAL 0)
    message(FATAL_ERROR "cubscope found no target to check: the project does not enable the "
      "language CUDA. Build it with the flags from `cubscope check --cflags`.")
  endif()
  message(STATUS "cubscope: ${count} targets are built with the checker")
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cubscope_link_targets)

cmake_policy(POP)
