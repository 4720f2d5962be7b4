#include "compiler/assembly/listing.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "compiler/assembly/barriers.hpp"
#include "formats/input_file.hpp"
#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

constexpr std::size_t kMagicBytes = 16;
constexpr std::size_t kAssemblyBytes = std::size_t{512} << 20;
constexpr std::ptrdiff_t kAssemblyLines = 20'000'000;
/// LLVM's parser recurses once for each bracket or sign of an expression.
constexpr std::ptrdiff_t kMostPunctuation = 200;

}  // namespace

Listing::Listing(std::string text, const Decoder& for_cpu)
    : decoder(for_cpu), text_(std::move(text)) {
  // Further on a zero byte is no sign: clang -g writes some into comments.
  if (text_.find('\0') < kMagicBytes) {
    throw InputError("it is binary or UTF-16, and not assembly text; compile with -S");
  }
  if (std::ranges::count(text_, '\n') > kAssemblyLines) {
    throw InputError(fmt::format("it is over the limit of {} lines", kAssemblyLines));
  }
  if (text_.find('\n') == std::string::npos && std::ranges::count(text_, '\r') > 1) {
    throw InputError("its lines end in a carriage return alone, which assemblers do not take");
  }
  lines = split_lines(text_, decoder.architecture());
  decode();
  find_functions();
  const bool accesses_throw = accesses_may_throw();
  for (const Function& function : functions) set_barriers(function, accesses_throw);
}

void Listing::decode() {
  std::vector<std::string_view> statements{""};
  decoded_at_.resize(lines.size());
  for (Index k = 0; k < count_of(lines); ++k) {
    const auto is_punctuation = [](unsigned char c) { return std::ispunct(c) != 0 && c != '_'; };
    if (lines[k].kind != LineKind::kInstruction ||
        std::ranges::count_if(lines[k].statement, is_punctuation) > kMostPunctuation) {
      continue;
    }
    decoded_at_[k] = count_of(statements);
    statements.push_back(lines[k].statement);
  }
  decoded_ = decoder.decode(statements);
  require_right_architecture(count_of(statements) - 1);
}

/// Some lines, such as `add x0, x1, x2`, are valid for both, and mean different things.
void Listing::require_right_architecture(Index statement_count) const {
  std::vector<std::string_view> rejected;
  Index first_line = 0;
  for (Index k = count_of(lines) - 1; k >= 0; --k) {
    if (decoded_at_[k] == 0 || !operations(k).empty()) continue;
    rejected.push_back(lines[k].statement);
    first_line = k;
  }
  const Index count = count_of(rejected);
  if (count == 0 ||
      (3 * count <= 2 * statement_count && 2 * decoder.count_foreign(rejected) <= count)) {
    return;
  }
  throw InputError(fmt::format(
      "it is not {} assembly for {}: LLVM rejects {} of its {} instructions, the first on line {}",
      decoder.architecture() == Architecture::kAArch64 ? "AArch64" : "RISC-V",
      decoder.machine().name, count, statement_count, first_line + 1));
}

void Listing::find_functions() {
  std::unordered_set<std::string_view> globals;
  functions.push_back({"", 0, 0});
  for (Index k = 0; k < count_of(lines); ++k) {
    const Line& line = lines[k];
    if (!is_local_label(line.label)) functions.push_back({line.label, k, k});
    functions.back().end_line = k + 1;
    if (line.mnemonic() == ".globl" || line.mnemonic() == ".global" || line.mnemonic() == ".weak") {
      for (const std::string_view word : words_of(line.statement)) globals.insert(word);
    }
  }
  for (Function& function : functions) function.is_global = globals.contains(function.name);
}

/// GCC's -fnon-call-exceptions shows in a range of a call-site table that starts at an access.
bool Listing::accesses_may_throw() const {
  bool at_range_start = false;
  for (Index k = 0; k < count_of(lines); ++k) {
    at_range_start = at_range_start || lines[k].label.starts_with(".LEHB");
    if (lines[k].has_code() && std::exchange(at_range_start, false) &&
        std::ranges::any_of(operations(k),
                            [](const Operation& it) { return it.loads || it.stores; })) {
      return true;
    }
  }
  return false;
}

void Listing::set_barriers(const Function& function, bool accesses_throw) {
  bool frozen = false;
  for (Index k = function.first_line; k < function.end_line && !frozen; ++k) {
    // A handler would see the registers as they are at whichever access throws.
    frozen = (accesses_throw && lines[k].label.starts_with(".LEHB")) ||
             counts_on_distance(lines[k], operations(k));
  }
  std::string previous;
  for (Index k = function.first_line; k < function.end_line; ++k) {
    Line& line = lines[k];
    if (line.kind == LineKind::kInstruction) {
      line.barrier = frozen ? Barrier::kPositional
                            : barrier_of(line, operations(k), previous, decoder.architecture());
      if (line.barrier != Barrier::kNone || operations(k).back().flow == Flow::kCall) {
        line.kind = LineKind::kOpaque;
      }
    }
    if (line.has_code()) previous = lower_mnemonic(line);
  }
}

std::string read_assembly(const std::string& path) {
  constexpr std::size_t kChunk = 1 << 20;
  std::string text;
  try {
    InputFile file(path);
    std::string chunk(kChunk, '\0');
    for (std::size_t got = 0; text.size() <= kAssemblyBytes && (got = file.read(chunk)) > 0;) {
      text.append(chunk, 0, got);
    }
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
  if (text.size() > kAssemblyBytes) {
    throw InputError(fmt::format("it is over the limit of {} MiB", kAssemblyBytes >> 20));
  }
  return text;
}

}  // namespace supersched::assembly
