#include "compiler/assembly/lines.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_set>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

namespace supersched::assembly {
namespace {

bool in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '.' || c == '$' || byte >= 0x80;
}

std::string_view without_space(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, in_word)};
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view each) {
    return word.size() == each.size() && boost::algorithm::iequals(word, each);
  });
}

/// Reads lines in order, since inline assembly, macros and block comments span several.
class LineReader {
 public:
  explicit LineReader(Architecture architecture) : architecture_(architecture) {}

  Line read(std::string_view text) {
    Line line{text};
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    text = without_space(text);
    const bool plain = take_apart(line, text);
    const bool was_inline = in_inline_;
    follow_inline_markers(text);
    const bool hidden = follow_nesting(line, text);
    if (was_inline || in_inline_ || hidden || !plain) {
      line.kind = LineKind::kOpaque;
      if (is_instruction(line)) {
        line.barrier = was_inline ? Barrier::kInlineAssembly : Barrier::kUnparsed;
      }
    } else {
      line.kind = kind_of(line, text);
    }
    return line;
  }

 private:
  static bool is_instruction(const Line& line) {
    return line.has_code() || is_among(line.mnemonic(), {".inst", ".insn"});
  }

  [[nodiscard]] bool starts_comment(std::string_view rest, bool first) const {
    return rest.starts_with("//") ||
           (rest.starts_with('#') && (first || architecture_ == Architecture::kRiscV));
  }

  /// False if the line has several statements or some of a block comment.
  bool take_apart(Line& line, std::string_view text) {
    bool plain = !in_comment_;
    bool in_string = false;
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
      const std::string_view rest = text.substr(end);
      if (in_string) {
        in_string = rest[0] != '"';
        end += rest[0] == '\\' ? 1 : 0;
      } else if (rest.starts_with(in_comment_ ? "*/" : "/*")) {
        in_comment_ = !in_comment_;
        plain = false;
        ++end;
      } else if (!in_comment_) {
        if (starts_comment(rest, end == 0)) break;
        in_string = rest[0] == '"';
        plain = plain && rest[0] != ';' && rest[0] != '\r';
      }
    }
    text = without_space(text.substr(0, end));
    const std::string_view word = leading_word(text);
    if (const auto rest = without_space(text.substr(word.size()));
        rest.starts_with(':') && (text[word.size()] == ':' || rest.size() == 1)) {
      line.label = word;
      text = without_space(rest.substr(1));
    }
    line.statement = text;
    return plain;
  }

  void follow_inline_markers(std::string_view text) {
    if (text == "#APP" || text == "//APP") in_inline_ = true;
    if (text == "#NO_APP" || text == "//NO_APP") in_inline_ = false;
  }

  /// Whether the line's meaning is up to a macro, a condition, a repeat or the preprocessor.
  bool follow_nesting(const Line& line, std::string_view text) {
    const std::string_view word = leading_word(line.statement);
    const bool continued = std::exchange(continues_, text.ends_with('\\'));
    if (is_among(word, {".macro"})) {
      macros_.push_back(leading_word(without_space(line.statement.substr(word.size()))));
    }
    if (is_among(word, {".macro", ".rept", ".irp", ".irpc"})) ++depth_;
    if (is_among(word, {".endm", ".endr"})) depth_ = std::max(depth_ - 1, 0);
    const bool preprocessed =
        text.starts_with('#') &&
        is_among(leading_word(without_space(text.substr(1))),
                 {"if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include"});
    return depth_ > 0 || continued || continues_ || preprocessed ||
           std::ranges::any_of(macros_, [&](auto name) { return is_among(word, {name}); });
  }

  static LineKind kind_of(Line& line, std::string_view text) {
    const std::string_view word = line.mnemonic();
    if (word.empty()) {
      if (!line.label.empty()) return LineKind::kLabel;
      return text.find(" %bb.") <= 2 ? LineKind::kMark : LineKind::kComment;
    }
    if (is_instruction(line)) {
      // LLVM is given only what cannot be a directive, an assignment or more than one line.
      if (std::isalpha(static_cast<unsigned char>(word[0])) != 0 && leading_word(word) == word &&
          line.statement.find_first_of(std::string_view("\"'\0", 3)) == std::string_view::npos) {
        return LineKind::kInstruction;
      }
      line.barrier = Barrier::kUnparsed;
    }
    if (!line.label.empty()) return LineKind::kOpaque;
    // "view 0" asserts that no other .loc is at its address.
    if (word == ".loc" && !line.statement.ends_with("view 0")) return LineKind::kLocation;
    if (word == ".file") return LineKind::kFile;
    if (word.starts_with(".cfi_") && word != ".cfi_startproc" && word != ".cfi_endproc") {
      return LineKind::kUnwind;
    }
    return is_among(word, {".p2align", ".align", ".balign"}) &&
                   (line.statement.find(',') == line.statement.find(",,"))
               ? LineKind::kAlignment
               : LineKind::kOpaque;
  }

  Architecture architecture_;
  bool in_comment_ = false;
  bool in_inline_ = false;
  bool continues_ = false;
  int depth_ = 0;
  std::vector<std::string_view> macros_;
};

/// The local labels that are named outside the debug sections.
struct LabelUses {
  explicit LabelUses(const std::vector<Line>& lines) {
    bool in_debug = false;
    for (const Line& line : lines) {
      if (is_among(line.mnemonic(), {".section", ".pushsection", ".popsection", ".previous",
                                     ".text", ".data", ".bss"})) {
        const std::vector<std::string_view> words = words_of(line.statement);
        in_debug =
            words.size() > 1 && words[1].starts_with(".debug_") && words[1] != ".debug_frame";
      }
      if (!in_debug && line.kind != LineKind::kLocation) add(line.statement);
    }
  }

  void add(std::string_view statement) {
    if (statement.find(".L") == std::string_view::npos) return;
    for (const std::string_view word : words_of(statement)) {
      const std::string_view before(statement.data(), word.data());
      if (word.starts_with(".L")) (before.ends_with("%pcrel_lo(") ? anchors : others).insert(word);
    }
  }

  std::unordered_set<std::string_view> anchors;
  std::unordered_set<std::string_view> others;
};

void sort_out_labels(std::vector<Line>& lines) {
  const LabelUses uses(lines);
  Line* anchor = nullptr;  // The one that waits for its instruction.
  for (Line& line : lines) {
    const bool unused = line.label.starts_with(".L") && !uses.others.contains(line.label);
    const bool anchors = unused && uses.anchors.contains(line.label);
    if (line.kind == LineKind::kLabel && unused && !anchors) line.kind = LineKind::kMark;
    if (line.kind == LineKind::kInstruction && !line.label.empty() && !anchors) {
      line.kind = LineKind::kOpaque;
      line.barrier = Barrier::kPositional;
    }
    if (anchors) anchor = &line;
    if (line.kind == LineKind::kInstruction && anchor != nullptr) {
      line.anchored = true;
      if (anchor != &line) anchor->kind = LineKind::kAnchor;
    }
    if (line.kind == LineKind::kInstruction || (line.kind >= LineKind::kUnwind && !anchors)) {
      anchor = nullptr;
    }
  }
}

}  // namespace

bool is_local_label(std::string_view label) {
  return label.empty() || label.starts_with(".L") ||
         std::isdigit(static_cast<unsigned char>(label[0])) != 0;
}

std::vector<std::string_view> words_of(std::string_view statement) {
  std::vector<std::string_view> words;
  while (!statement.empty()) {
    const std::string_view word = leading_word(statement);
    if (!word.empty()) words.push_back(word);
    statement.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return words;
}

std::vector<Line> split_lines(std::string_view text, Architecture architecture) {
  std::vector<Line> lines;
  lines.reserve(std::ranges::count(text, '\n') + 1);
  LineReader reader(architecture);
  for (std::size_t first = 0, end = 0; first <= text.size(); first = end + 1) {
    end = std::min(text.find('\n', first), text.size());
    lines.push_back(reader.read(text.substr(first, end - first)));
  }
  sort_out_labels(lines);
  return lines;
}

}  // namespace supersched::assembly
