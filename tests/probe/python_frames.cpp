#include <string>

#include "probe/python_stacks.hpp"

// For test_python_stacks.py, which calls it through ctypes, and so without the GIL.

namespace {

cubscope::PythonStacks& stacks() {
  static cubscope::PythonStacks one;
  return one;
}

}  // namespace

extern "C" {

/// A line for each, from the innermost.
const char* frames() {
  thread_local std::string text;
  text.clear();
  for (const cubscope::CodePlace& frame : cubscope::python_frames_of(stacks().current())) {
    text += cubscope::concat(frame.file, ':', frame.line, ' ', frame.function, '\n');
  }
  return text.c_str();
}

const char* interpreter() { return stacks().interpreter().c_str(); }

const char* unknown_version() { return stacks().unknown_version().c_str(); }
}
