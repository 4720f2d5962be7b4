#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace supersched {

enum class Format : std::uint8_t {
  kJson,
  kDot,
  kUnreadable,  ///< The text says why this part of the file could not be read.
};

/// One item of an input file, such as a block, not yet parsed. It owns nothing.
struct Record {
  Format format = Format::kJson;
  std::string_view text{};
  std::string_view file{};    ///< It is "-" for standard input.
  std::int64_t line = 1;      ///< The record starts on this line.
  std::int64_t position = 0;  ///< A file's records are counted from 0.
  /// The DOT attribute that holds latencies, if the user has named one.
  std::string_view latency_attribute{};

  /// Gives "file:line", to begin a message with.
  [[nodiscard]] std::string place() const;
  /// Gives the file's name, without folder and extensions.
  [[nodiscard]] std::string_view default_group() const;
  /// Gives the default group and the position, as in "zlib#3".
  [[nodiscard]] std::string default_name() const;
};

}  // namespace supersched
