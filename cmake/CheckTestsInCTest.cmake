# What ctest reads ahead of a build's tests, after cubscope_check_tests. It replaces the commands
# that declare a test; CMake keeps the old ones under a leading underscore.

cmake_policy(VERSION 3.25)

# As the test that goes first, it removes an earlier run's files and no others.
if(DEFINED CUBSCOPE_CLEAR)
  string(REGEX REPLACE "([][*?])" "[\\1]" folder "${CUBSCOPE_CLEAR}")
  file(GLOB earlier RELATIVE "${CUBSCOPE_CLEAR}" "${folder}/*.ctest.json" "${folder}/*.ctest.partial*.json")
  foreach(name IN LISTS earlier)
    file(REMOVE "${CUBSCOPE_CLEAR}/${name}")
  endforeach()
  return()
endif()

if(COMMAND _cubscope_forward)
  return()
endif()
file(MAKE_DIRECTORY "${cubscope_results}")
add_test(cubscope.clear_results
  "${cubscope_cmake}" "-DCUBSCOPE_CLEAR=${cubscope_results}" -P "${CMAKE_CURRENT_LIST_FILE}")
set_tests_properties(cubscope.clear_results PROPERTIES FIXTURES_SETUP cubscope)

# Code that passes on the caller's arguments from `first`. A list would lose those that are empty
# or have a semicolon.
function(_cubscope_forward result first count)
  set(code "")
  while(first LESS count)
    string(APPEND code " \"\${ARGV${first}}\"")
    math(EXPR first "${first} + 1")
  endwhile()
  set(${result} "${code}" PARENT_SCOPE)
endfunction()

function(add_test name program)
  _cubscope_forward(command 1 ${ARGC})
  if(program STREQUAL "NOT_AVAILABLE" OR
      (NOT cubscope_exclude STREQUAL "" AND name MATCHES "${cubscope_exclude}"))
    cmake_language(EVAL CODE "_add_test(\"\${name}\" ${command})")
    return()
  endif()
  # Tests of two directories may share a name.
  string(MD5 hash "${CMAKE_CURRENT_LIST_DIR}/${name}")
  string(SUBSTRING "${hash}" 0 8 hash)
  string(MAKE_C_IDENTIFIER "${name}" stem)
  string(SUBSTRING "${stem}" 0 100 stem)
  set(out "${cubscope_results}/${stem}-${hash}.ctest.json")
  cmake_language(EVAL CODE [[_add_test("${name}" "${cubscope_command}" check "--ctest=${name}"
    "--out=${out}" ${cubscope_options} -- ]] "${command})")
  _set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED cubscope)
endfunction()

# Tells the checker which exit statuses are no failure of the test, for its file. ctest adds to a
# test's ENVIRONMENT, and does not replace it.
function(set_tests_properties)
  _cubscope_forward(all 0 ${ARGC})
  cmake_language(EVAL CODE "_set_tests_properties(${all})")
  set(expected "")
  set(key "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    if(ARGV${index} STREQUAL "PROPERTIES")
      _cubscope_forward(names 0 ${index})
    elseif(key STREQUAL "SKIP_RETURN_CODE")
      list(APPEND expected "CUBSCOPE_TEST_SKIP_CODE=${ARGV${index}}")
    elseif(key MATCHES "^(WILL_FAIL|PASS_REGULAR_EXPRESSION)$" AND ARGV${index})
      list(APPEND expected CUBSCOPE_TEST_ANY_STATUS=1)
    endif()
    set(key "${ARGV${index}}")
  endforeach()
  if(expected)
    cmake_language(EVAL CODE "_set_tests_properties(${names} PROPERTIES ENVIRONMENT \"\${expected}\")")
  endif()
endfunction()
