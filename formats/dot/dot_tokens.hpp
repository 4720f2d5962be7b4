// DOT's lexical rules, which tell where one graph of a file ends and the next begins.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace supersched {

class DotTokens {
 public:
  explicit DotTokens(std::string_view text) : rest_(text) {}

  /// A word, a string with its quotes, "->", or one other character. Empty at the end.
  std::string_view next();
  /// What the next token, which is an ID, stands for, with any strings that "+" joins to it.
  /// `b`, `"b"` and `<b>` are the same.
  std::string next_id();
  [[nodiscard]] std::string_view peek() const { return DotTokens(*this).next(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  void skip_space_and_comments();

  std::string_view rest_;
};

bool is_dot_id(std::string_view token);

/// DOT's keywords are in any letter case; `keyword` is in lower case.
bool is_dot_keyword(std::string_view token, std::string_view keyword);

bool starts_with_dot_graph(std::string_view text);

/// The length of the graph that `text` starts with; 0 if there are only comments. Nothing if that
/// takes more text to tell, which it never does when the text is `complete`.
std::optional<std::size_t> dot_extent(std::string_view text, bool complete);

}  // namespace supersched
