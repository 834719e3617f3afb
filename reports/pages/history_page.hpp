#pragma once

#include <string>

#include "reports/document/document.hpp"
#include "reports/files/output_file.hpp"
#include "reports/trends/history.hpp"

namespace cubscope {

Document history_document(const History& history);

/// Any format but XML.
std::string render_history(const History& history, Format format);

}  // namespace cubscope
