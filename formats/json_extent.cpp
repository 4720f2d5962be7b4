#include "formats/json_extent.hpp"

namespace supersched {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_among(char c, std::string_view set) { return set.find(c) != kNowhere; }

/// Whether the line that starts at `line` looks like the start of a record.
bool starts_record(std::string_view text, std::size_t line, JsonLayout layout) {
  const std::size_t first = text.find_first_not_of(" \t", line);
  if (first == kNowhere || first - line > layout.indent) return false;
  return text[first] == '{' || (layout.line_by_line && !is_among(text[first], "\r\n}]"));
}

struct Balance {
  std::optional<std::size_t> length{};  // It ends at the bracket that closes the first.
  bool broken = false;
};

Balance balance(std::string_view text, JsonLayout layout) {
  if (!is_among(text[0], "{[")) return {.broken = true};
  std::size_t depth = 0;
  std::size_t line = 0;
  char last = ',';
  for (std::size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
      case '\n':
        line = i + 1;
        [[fallthrough]];
      case ' ':
      case '\t':
      case '\r':
        continue;
      case '"':
        for (++i; i < text.size() && text[i] != '"'; ++i) {
          if (text[i] == '\n') return {.broken = true};
          if (text[i] == '\\' && !text.substr(i + 1).starts_with('\n')) ++i;
        }
        last = '"';
        continue;
      case '{':
      case '[':
        if (line > 0 && !is_among(last, "[,:") && starts_record(text, line, {layout.indent})) {
          return {.broken = true};
        }
        ++depth;
        break;
      case '}':
      case ']':
        if (--depth == 0) return {.length = i + 1};
        break;
      default:
        break;
    }
    last = text[i];
  }
  return {};
}

/// Whether a "}" has "{" or a space after it, as where two records share the line.
bool may_join_objects(std::string_view line) {
  unsigned char found = 0;  // With no branch, the loop is vectorized.
  for (std::size_t i = 1; i < line.size(); ++i) {
    const int before = static_cast<int>(line[i - 1] == '}');
    found |= before & (static_cast<int>(line[i] == '{') | static_cast<int>(line[i] == ' '));
  }
  return found != 0;
}

}  // namespace

std::optional<std::size_t> json_extent(std::string_view text, bool complete, JsonLayout layout) {
  const Balance found = balance(text, layout);
  if (found.length || !(found.broken || complete)) return found.length;
  for (std::size_t end = text.find('\n'); end != kNowhere; end = text.find('\n', end + 1)) {
    if (starts_record(text, end + 1, layout)) return end;
  }
  return complete ? std::optional(text.size()) : std::nullopt;
}

std::optional<std::size_t> json_line_extent(std::string_view text) {
  // No JSON value has "}" and then "{" with only white space between them.
  const std::size_t end = text.find('\n');
  if (end == kNowhere || end < 2 || text[0] != '{' || !text.substr(end + 1).starts_with('{')) {
    return {};
  }
  const std::string_view line = text.substr(0, text[end - 1] == '\r' ? end - 1 : end);
  if (!line.ends_with('}') || may_join_objects(line)) return {};
  return line.size();
}

}  // namespace supersched
