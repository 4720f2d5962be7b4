#include "formats/dot/dot_tokens.hpp"

#include <algorithm>
#include <cctype>

namespace supersched {
namespace {

bool is_word_character(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80;
}

bool is_string(std::string_view token) { return token.starts_with('"') || token.starts_with('<'); }

/// It may be past the end, if a string is not closed.
std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  if (text[0] == '<') {
    for (int depth = 1; end < text.size() && depth > 0; ++end) {
      depth += static_cast<int>(text[end] == '<') - static_cast<int>(text[end] == '>');
    }
    return end;
  }
  if (text.starts_with("->")) return 2;
  if (text[0] != '-' && !is_word_character(text[0])) return 1;
  const bool numeral = std::isdigit(static_cast<unsigned char>(text[0])) != 0 || text[0] == '.';
  const auto in_exponent = [&] {
    return numeral && (text[end - 1] == 'e' || text[end - 1] == 'E') &&
           (text[end] == '+' || text[end] == '-') && !text.substr(end).starts_with("->");
  };
  while (end < text.size() && (is_word_character(text[end]) || in_exponent())) ++end;
  return end;
}

}  // namespace

std::string_view DotTokens::next() {
  skip_space_and_comments();
  if (rest_.empty()) return {};
  const std::string_view token = rest_.substr(0, token_length(rest_));
  rest_.remove_prefix(token.size());
  return token;
}

std::string DotTokens::next_id() {
  std::string_view token = next();
  if (!is_string(token)) return std::string(token);
  std::string text;
  while (true) {
    for (std::size_t i = 1; i + 1 < token.size(); ++i) {
      const std::string_view two = token[0] == '"' ? token.substr(i, 2) : "";
      if (two == "\\\\") text += '\\';
      if (two == "\\\"" || two == "\\\\" || two == "\\\n") ++i;
      if (two != "\\\n") text += token[i];
    }
    DotTokens ahead = *this;
    if (ahead.next() != "+" || !is_string(ahead.peek())) return text;
    token = ahead.next();
    *this = ahead;
  }
}

void DotTokens::skip_space_and_comments() {
  const auto skip = [&](std::size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); };
  while (true) {
    skip(rest_.find_first_not_of(" \t\r\n\f\v"));
    if (rest_.starts_with("//") || rest_.starts_with('#')) {
      skip(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      skip(rest_.find("*/", 2));
      skip(2);
    } else {
      return;
    }
  }
}

bool is_dot_id(std::string_view token) {
  if (token.empty() || token == "->" || token == "-") return false;
  return is_word_character(token[0]) || is_string(token) || token[0] == '-';
}

bool is_dot_keyword(std::string_view token, std::string_view keyword) {
  return std::ranges::equal(token, keyword, {}, [](unsigned char c) { return std::tolower(c); });
}

bool starts_with_dot_graph(std::string_view text) {
  const std::string_view first = DotTokens(text).next();
  return is_dot_keyword(first, "digraph") || is_dot_keyword(first, "strict");
}

std::optional<std::size_t> dot_extent(std::string_view text, bool complete) {
  DotTokens tokens(text);
  if (complete && tokens.peek().empty()) return 0;
  std::ptrdiff_t depth = 0;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "{") ++depth;
    if (token == "}" && --depth <= 0) return text.size() - tokens.rest().size();
  }
  return complete ? std::optional(text.size()) : std::nullopt;
}

}  // namespace supersched
