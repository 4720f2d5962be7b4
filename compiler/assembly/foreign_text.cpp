#include "compiler/assembly/foreign_text.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

constexpr std::size_t kMagicBytes = 16;
/// LLVM's parser recurses once for each bracket or sign of an expression.
constexpr int kMostOperators = 2000;
/// These many statements are searched for signs, and that much of each.
constexpr Index kMostSampled = 2000;
constexpr std::size_t kSampledBytes = 200;
/// If under one instruction in this many is rejected, those are slips and no other architecture.
constexpr Index kStrayShare = 20;

struct Sign {
  const char* pattern;
  bool is_decisive;  ///< Otherwise it counts only in a file that is mostly rejected.
  const char* cause;
};

constexpr auto kIr = "it is LLVM IR, and not assembly; compile it with llc or clang -S";
constexpr auto kSource = "it is C or C++ source, and not assembly; compile it with -S";
constexpr auto kDisassembly =
    "it is a disassembly, which no assembler reads; give the compiler's output of -S";
constexpr auto kArm32 = "it is 32-bit Arm assembly, and only AArch64 and RISC-V are supported";
constexpr auto kX86 = "it is x86 assembly, and only AArch64 and RISC-V are supported";

constexpr std::array kSigns{
    Sign{R"(^(define|declare) .*@|^target (triple|datalayout) )", true, kIr},
    Sign{R"(^(Disassembly of section|Dump of assembler|file format )|^[0-9a-f]{8,} <.*>:)", true,
         kDisassembly},
    Sign{R"(^\.section\s+__[A-Z]+,|^\.(subsections_via_symbols|build_version|loh)\b|@(GOT)?PAGE)",
         true, "it is Apple (Mach-O) assembly, and only ELF is supported; compile for Linux"},
    Sign{R"(^\.(def|scl|endef|seh_\w+)\b|^(AREA|EXPORT)\s)", true,
         "it is Windows (COFF) assembly, and only ELF is supported; compile for Linux"},
    Sign{R"(^\.(eabi_attribute|fnstart|thumb|thumb_func|arm)\b|^\.arch\s+armv[4-7])", true, kArm32},
    Sign{R"(^\.intel_syntax|%[re]([a-d]x|[sd]i|[sbi]p)\b)", true, kX86},
    Sign{
        R"(^((static|extern|inline|const|unsigned) )*(void|char|int|long|float|double|\w+_t)\b.*\(|^(typedef|template|namespace) )",
        true, kSource},
    Sign{R"(^([0-9a-f]{8}|[0-9a-f]{4}|([0-9a-f]{2} ){3}[0-9a-f]{2})\s+[a-z]|\s[0-9a-fx]+ <.*>$)",
         false, kDisassembly},
    Sign{R"(^\.(syntax|fpu)\b|^[a-z.0-9]+\s+\{?r[0-9]+[,}!-]|^bx\s+lr)", false, kArm32},
    Sign{R"(^[a-z]+\s+[re]([a-d]x|[sd]i|[sb]p),)", false, kX86},
    Sign{R"(^(return|struct|class|int|if|for|while)\b|\)\s*\{)", false, kSource},
};

std::string_view name_of(Architecture architecture) {
  return architecture == Architecture::kAArch64 ? "AArch64" : "RISC-V";
}

/// Some lines, such as `add x0, x1, x2`, are valid for both architectures and mean different
/// things.
bool is_mostly_foreign(const std::vector<const Statement*>& rejected, const Decoder& decoder) {
  std::string text;
  for (const Statement* each : rejected) text += each->body + '\n';
  const auto other = open_decoder(decoder.is_arm() ? "sifive-u74" : "generic");
  return 2 * std::ranges::count_if(other->read({text}).statements, &Statement::has_code) >
         count_of(rejected);
}

void require_same_width(const Statement& it, const Cpu& cpu) {
  if (cpu.architecture != Architecture::kRiscV || !it.body.starts_with(".attribute")) return;
  const std::string other = cpu.triple.starts_with("riscv64") ? "32" : "64";
  if (it.body.find("\"rv" + other) == std::string::npos) return;
  throw InputError(fmt::format("it is {0}-bit RISC-V assembly; name a {0}-bit CPU (see line {1})",
                               other, it.line));
}

}  // namespace

void require_plain_text(std::string_view text) {
  if (text.starts_with("BC\xC0\xDE")) throw InputError(kIr);
  // Further on a zero byte is no sign: clang -g writes some into comments.
  if (text.find('\0') < kMagicBytes) {
    throw InputError("it is binary or UTF-16, and not assembly text; compile with -S");
  }
  if (std::ranges::count(text, '\n') > kMostStatements) {
    throw InputError("it is over the limit of 4 million lines");
  }
  Index line = 1;
  int operators = 0;
  bool in_string = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    if (c == '\r' && k + 1 < text.size() && text[k + 1] != '\n' && text[k + 1] != '\r') {
      throw InputError(fmt::format(
          "line {} ends in a carriage return alone, on which assemblers do not agree", line));
    }
    line += c == '\n' ? 1 : 0;
    in_string = c != '\n' && in_string != (c == '"' && (k == 0 || text[k - 1] != '\\'));
    if (c == '\n' || c == ',' || c == ';') operators = 0;
    if (!in_string && std::string_view("([+-~!*&|^").find(c) != std::string_view::npos &&
        ++operators > kMostOperators) {
      throw InputError(fmt::format("line {} is over the limit of {} operators in one expression",
                                   line, kMostOperators));
    }
  }
}

void require_native_assembly(const Source& source, const Decoder& decoder) {
  std::vector<const Statement*> sampled;
  std::vector<const Statement*> rejected;
  Index accepted = 0;
  for (const Statement& each : source.statements) {
    require_same_width(each, decoder.cpu());
    // An instruction of an extension that is switched off is still one of this architecture.
    const bool lacks_extension = each.reason.starts_with("instruction requires");
    if (each.has_code() || lacks_extension) ++accepted;
    if (!each.rejected || lacks_extension || each.kind == StatementKind::kLocation) continue;
    if (count_of(sampled) < kMostSampled) sampled.push_back(&each);
    if (!each.body.starts_with('.') && each.kind != StatementKind::kTemplate)
      rejected.push_back(&each);
  }
  if (sampled.empty()) return;
  const bool mostly_rejected = count_of(rejected) > accepted;
  const std::string wanted =
      fmt::format("{} assembly for {}", name_of(decoder.cpu().architecture), decoder.cpu().name);
  for (const Sign& sign : kSigns) {
    if (!sign.is_decisive && !mostly_rejected) continue;
    const std::regex pattern(sign.pattern);
    for (const Statement* each : sampled) {
      if (!std::regex_search(each->body.substr(0, kSampledBytes), pattern)) continue;
      throw InputError(fmt::format("{} (see line {})", sign.cause, each->line));
    }
  }
  const bool is_foreign =
      kStrayShare * count_of(rejected) > accepted && is_mostly_foreign(rejected, decoder);
  if (!is_foreign && count_of(rejected) <= 2 * accepted) {
    const auto label = std::ranges::find(sampled, StatementKind::kLabel, &Statement::kind);
    if (label == sampled.end()) return;
    throw InputError(fmt::format("line {}: {}", (*label)->line, (*label)->reason));
  }
  throw InputError(fmt::format(
      "it is not {}{}: LLVM rejects {} of its {} instructions, the first on line {} ({})", wanted,
      is_foreign ? fmt::format(", but {}", decoder.is_arm() ? "RISC-V" : "AArch64") : "",
      rejected.size(), accepted + count_of(rejected), rejected.front()->line,
      rejected.front()->reason));
}

}  // namespace supersched::assembly
