#pragma once

#include <string_view>

namespace supersched::cli {

/// Writes a line to standard error, with the time of day. Any thread or worker may call it.
void log_line(std::string_view subject, std::string_view text);

}  // namespace supersched::cli
