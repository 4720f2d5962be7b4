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
  std::string_view file{};    ///< "-" for standard input.
  std::int64_t line = 1;      ///< Where it starts.
  std::int64_t position = 0;  ///< Among its file's records, from 0.
  /// The DOT attribute that holds latencies, if the user has named one.
  std::string_view latency_attribute{};

  /// "file:line", to begin a message with.
  [[nodiscard]] std::string place() const;
  /// The file's name, without folder and extensions.
  [[nodiscard]] std::string_view default_group() const;
  /// That and the position: "zlib#3".
  [[nodiscard]] std::string default_name() const;
};

}  // namespace supersched
