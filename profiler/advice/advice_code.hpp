#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/call_spec.hpp"

// The code that advice gives to paste, in the names of docs/profile.md. Each function throws
// `UnknownField` if the spec lacks what it prints.

namespace cubscope::code {

// The site's own call, with some arguments changed.
std::string other_bits(const CallSpec& spec, BitRange bits);
std::string other_count(const CallSpec& spec, std::string_view type);
std::string narrower_key(const CallSpec& spec, KeyType key);

// These leave the result where the site's call does, and its input if that does.
std::string radix_sort(const CallSpec& spec, BitRange bits);
std::string merge_sort(const CallSpec& spec);
std::string sort_and_gather(const CallSpec& spec);
std::string own_sort(const CallSpec& spec);
std::string segmented_sort(const CallSpec& spec, std::string_view function,
                           std::optional<BitRange> bits = std::nullopt);
std::string sum_by_threads(const CallSpec& spec);
std::string sum_by_calls();

std::string kept_scratch(const CallSpec& spec);

// Statements of Python, which assign what the site's call returns.
std::string call_in_python(const CallSpec& spec);
std::string own_call_in_python(const CallSpec& spec);
std::string narrower_key_in_python(const CallSpec& spec, KeyType key);

/// "bfloat16", as PyTorch and NumPy name it.
std::string python_type(KeyType type);

}  // namespace cubscope::code
