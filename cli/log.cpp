#include "cli/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "workflows/output/text.hpp"

namespace supersched::cli {

void log_line(std::string_view subject, std::string_view text) {
  static spdlog::logger logger = [] {
    spdlog::logger made("supersched", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%H:%M:%S.%e %v");
    return made;
  }();
  logger.info("{}: {}", printable(subject), text);
}

}  // namespace supersched::cli
