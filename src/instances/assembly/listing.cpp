#include "supersched/instances/assembly/listing.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "supersched/instances/assembly/barriers.hpp"
#include "supersched/instances/input_file.hpp"
#include "supersched/models/input_error.hpp"

namespace supersched::assembly {
namespace {

constexpr std::size_t kAssemblyBytes = std::size_t{512} << 20;
constexpr std::ptrdiff_t kAssemblyLines = 20'000'000;
/// LLVM's parser recurses once for each bracket or sign of an expression.
constexpr std::ptrdiff_t kMostPunctuation = 200;

}  // namespace

Listing::Listing(std::string text, const Decoder& for_cpu)
    : decoder(for_cpu), text_(std::move(text)) {
  if (text_.find('\0') != std::string::npos) {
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
  for (const Function& function : functions) set_barriers(function);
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
  const auto is_rejected = [](const auto& operations) { return operations.empty(); };
  const auto rejected = std::ranges::count_if(decoded_, is_rejected) - 1;
  // An x86 `ret` or `nop` alone is no sign of the right instruction set.
  if (3 * rejected > 2 * (std::ssize(statements) - 1)) {
    const auto first = std::find_if(decoded_.begin() + 1, decoded_.end(), is_rejected);
    const auto line = std::ranges::find(decoded_at_, first - decoded_.begin());
    throw InputError(fmt::format(
        "it is not {} assembly for {}: LLVM rejects {} of its {} instructions, the first on line "
        "{}",
        decoder.architecture() == Architecture::kAArch64 ? "AArch64" : "RISC-V",
        decoder.machine().name, rejected, statements.size() - 1, line - decoded_at_.begin() + 1));
  }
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

void Listing::set_barriers(const Function& function) {
  bool frozen = false;
  for (Index k = function.first_line; k < function.end_line && !frozen; ++k) {
    frozen =
        (lines[k].kind == LineKind::kInstruction || lines[k].barrier == Barrier::kPositional) &&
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
    if (line.kind == LineKind::kInstruction || line.barrier != Barrier::kNone) {
      previous = lower_mnemonic(line);
    }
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
