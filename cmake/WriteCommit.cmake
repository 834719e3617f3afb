# Script: writes SOURCE_DIR's commit to the header OUTPUT, and touches it only on a change.
set(commit "")
# Without this test, a source archive unpacked inside another repository would take that one's.
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(
    COMMAND git -C "${SOURCE_DIR}" describe --always --dirty --abbrev=12 --exclude=*
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#pragma once
namespace cubscope::build_settings {
constexpr const char* commit = "@commit@";
}
]] @ONLY)
