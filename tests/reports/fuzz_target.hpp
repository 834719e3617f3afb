#pragma once

#include <string_view>

namespace cubscope {

/// Reads `text` as results, and takes them through every command's work. Returns false if the
/// reader refuses it, and throws if anything goes wrong with what the reader accepted.
bool read_and_present(std::string_view text);

}  // namespace cubscope
