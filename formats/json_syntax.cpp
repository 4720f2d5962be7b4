#include "formats/json_syntax.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace supersched {
namespace {

/// Builds nothing, and keeps the first fault.
struct FaultFinder : nlohmann::detail::json_sax_acceptor<nlohmann::json> {
  std::size_t offset = 0;
  std::string message;

  bool parse_error(std::size_t end, const std::string& /*token*/, const std::exception& error) {
    offset = end - 1;
    message = error.what();
    return false;
  }
};

}  // namespace

std::string json_string(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) return fmt::format("\"{}\"", text);
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return json_string(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

std::optional<std::string> locate_json_fault(const Record& record) {
  FaultFinder finder;
  if (nlohmann::json::sax_parse(record.text, &finder)) return {};
  // The message is "<the library's preamble> - <cause>[; last read: <a token of any length>]".
  const std::size_t dash = finder.message.find(" - ");
  if (dash == std::string::npos) return {};
  const std::string cause = finder.message.substr(dash + 3);
  const std::string_view before = record.text.substr(0, finder.offset);
  return fmt::format(" at line {}, column {}: {}", record.line + std::ranges::count(before, '\n'),
                     before.size() - before.rfind('\n'),
                     cause.substr(0, cause.find("; last read")));
}

}  // namespace supersched
