// LLVM's own printer spells every directive in one way, so none needs code here, and none that is
// unknown here goes unchecked.
#include "compiler/validator/transcript.hpp"

#include <functional>
#include <map>
#include <set>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/AsmLexer.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/SourceMgr.h>

namespace supersched::validator {
namespace {

bool is_in_word(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$' || !llvm::isASCII(c);
}

Kind kind_of_directive(std::string_view text) {
  const bool passes = starts_with_any(
      text, {".cfi_",   ".p2align",   ".balign",  ".type",       ".size",     ".globl",
             ".local",  ".weak",      ".hidden",  ".protected",  ".internal", ".variant_",
             ".option", ".attribute", ".section", ".subsection", ".text",     ".data",
             ".bss",    ".comm",      ".ident",   ".addrsig"});
  return passes ? Kind::kAnnotation : Kind::kOpaque;
}

/// Takes the streamer's lines, instructions and errors, and files each under its section.
class Recorder {
 public:
  Recorder(const InstructionSet& isa, const llvm::SourceMgr& source) : isa_(isa), source_(source) {
    transcript_.sections.push_back({"", false});
  }

  void follow(const llvm::MCStreamer& streamer, llvm::MCTargetAsmParser& parser) {
    streamer_ = &streamer;
    parser_ = &parser;
    save_features();
  }
  void begin_last_pools() { at_end_ = true; }

  void add_instruction(const llvm::MCInst& instruction, const llvm::MCSubtargetInfo& features) {
    statements().push_back(isa_.describe(instruction, features, line()));
    statements().back().source_position = position_;
    save_features();
  }

  void add_printed(std::string_view text) {
    if (text.empty() || streamer_ == nullptr) return;
    save_features();
    const std::string_view spelling = first_token();
    if (at_end_ || llvm::StringRef(spelling).equals_insensitive(".ltorg") ||
        llvm::StringRef(spelling).equals_insensitive(".pool")) {
      add_to_pool(text);
    } else if (text.ends_with(':')) {
      text.remove_suffix(1);
      statements().push_back({Kind::kLabel, line(), std::string(text)});
      if (!spelling.empty() && llvm::isDigit(spelling[0])) numbered_.emplace(spelling, text);
    } else if (text.starts_with(".set ")) {
      // The parser has put a constant's value into its uses, and lets no other value change.
      placeless().push_back({Kind::kAnnotation, line(), std::string(text)});
    } else {
      add_directive(text, kind_of_directive(text));
    }
  }

  void add_rejected() {
    const llvm::SMLoc start = streamer_->getStartTokLoc();
    if (at_end_ || start == std::exchange(last_rejected_, start)) return;
    const std::string text = statement_at(start);
    if (starts_with_any(text, {".arch ", ".cpu ", ".attribute", ".option"})) restore_features();
    for (const std::string_view word : words_in(text)) {
      if (word.ends_with('f') || word.ends_with('b')) {
        numbers_of_rejected_.emplace(word.substr(0, word.size() - 1));
      }
    }
    add_directive(text, text.starts_with('.') ? kind_of_directive(text) : Kind::kOpaque);
  }

  Transcript take() {
    for (const auto& [number, label] : numbered_) {
      if (numbers_of_rejected_.contains(number)) transcript_.labels_of_rejected.push_back(label);
    }
    return std::move(transcript_);
  }

 private:
  void save_features() {
    features_ = parser_->getSTI().getFeatureBits();
    available_ = parser_->getAvailableFeatures();
  }

  /// LLVM drops the CPU's features before it finds that it does not know one that a directive
  /// names.
  void restore_features() {
    const_cast<llvm::MCSubtargetInfo&>(parser_->getSTI()).setFeatureBits(features_);
    parser_->setAvailableFeatures(available_);
  }

  /// LLVM rejects GCC's `.loc ... view`, so a `.loc` comes here either way.
  void add_directive(std::string_view text, Kind kind) {
    if (starts_with_any(text, {".loc\t", ".loc "})) {
      const std::vector<std::string_view> words = words_in(text);
      position_ = {};
      for (std::size_t k = 0; k < position_.size() && k + 1 < words.size(); ++k) {
        if (!llvm::to_integer(words[k + 1], position_[k])) break;
      }
    } else {
      auto& list = text.starts_with(".file") ? placeless() : statements();
      list.push_back({kind, line(), std::string(text)});
    }
  }

  void add_to_pool(std::string_view text) {
    if (text.ends_with(':')) {
      literal_ = text.substr(0, text.size() - 1);
    } else if (!literal_.empty()) {
      transcript_.literals[std::exchange(literal_, "")] = text;
    }
    if (!at_end_ && (statements().empty() || statements().back().text != ".ltorg")) {
      statements().push_back({Kind::kOpaque, line(), ".ltorg"});
    }
  }

  std::vector<Statement>& placeless() { return transcript_.sections[0].statements; }

  std::vector<Statement>& statements() {
    const llvm::MCSectionSubPair current = streamer_->getCurrentSection();
    if (current.first == nullptr) return placeless();
    const auto [entry, is_new] = section_numbers_.try_emplace(current, transcript_.sections.size());
    if (is_new) {
      const auto* section = llvm::cast<llvm::MCSectionELF>(current.first);
      transcript_.sections.push_back(
          {section->getName().str(), (section->getFlags() & llvm::ELF::SHF_WRITE) != 0});
    }
    return transcript_.sections[entry->second].statements;
  }

  /// A macro's expansion is a buffer of its own that names no parent, so it gets the line of the
  /// last statement that was seen in the text itself.
  int line() {
    const llvm::SMLoc start = streamer_->getStartTokLoc();
    const llvm::MemoryBuffer& text = *source_.getMemoryBuffer(source_.getMainFileID());
    if (!std::less()(start.getPointer(), text.getBufferStart()) &&
        std::less()(start.getPointer(), text.getBufferEnd())) {
      line_ = static_cast<int>(source_.FindLineNumber(start, source_.getMainFileID()));
    }
    return line_;
  }

  [[nodiscard]] std::string_view first_token() const {
    const char* start = streamer_->getStartTokLoc().getPointer();
    if (start == nullptr) return {};
    const char* end = start;
    while (is_in_word(*end)) ++end;  // LLVM's buffers end in a null.
    return {start, end};
  }

  /// The statement without its comments, and with spaces only where they part words.
  [[nodiscard]] std::string statement_at(llvm::SMLoc start) const {
    llvm::AsmLexer lexer(*isa_.syntax);
    unsigned buffer = source_.FindBufferContainingLoc(start);
    if (buffer == 0) return "";
    lexer.setBuffer(source_.getMemoryBuffer(buffer)->getBuffer(), start.getPointer());
    std::string text;
    while (lexer.Lex().isNot(llvm::AsmToken::EndOfStatement) && lexer.isNot(llvm::AsmToken::Eof)) {
      if (lexer.is(llvm::AsmToken::Comment)) continue;
      const llvm::StringRef token = lexer.getTok().getString();
      if (!text.empty() && is_in_word(text.back()) && is_in_word(token[0]) &&
          !is_in_word(token.data()[-1]))
        text += ' ';
      text.append(token);
    }
    return text;
  }

  const InstructionSet& isa_;
  const llvm::SourceMgr& source_;
  const llvm::MCStreamer* streamer_ = nullptr;
  llvm::MCTargetAsmParser* parser_ = nullptr;
  llvm::FeatureBitset features_;
  llvm::FeatureBitset available_;
  Transcript transcript_;
  std::map<llvm::MCSectionSubPair, std::size_t> section_numbers_;
  std::multimap<std::string, std::string> numbered_;  // From the 1 of `1:` to LLVM's names for it.
  std::set<std::string> numbers_of_rejected_;
  std::array<int, 3> position_{};
  llvm::SMLoc last_rejected_;  // One statement can have several errors.
  std::string literal_;        // The pool's label whose value comes next.
  int line_ = 1;
  bool at_end_ = false;
};

class LineTap final : public llvm::raw_ostream {
 public:
  explicit LineTap(Recorder& recorder) : raw_ostream(/*unbuffered=*/true), recorder_(recorder) {}

 private:
  void write_impl(const char* data, std::size_t size) override {
    line_.append(data, size);
    for (std::size_t end = 0; (end = line_.find('\n')) != std::string::npos;) {
      recorder_.add_printed(llvm::StringRef(line_.data(), end).trim());
      line_.erase(0, end + 1);
    }
  }
  [[nodiscard]] std::uint64_t current_pos() const override { return 0; }

  Recorder& recorder_;
  std::string line_;
};

class InstructionTap final : public llvm::MCInstPrinter {
 public:
  InstructionTap(const InstructionSet& isa, Recorder& recorder)
      : MCInstPrinter(*isa.syntax, *isa.opcodes, *isa.registers), recorder_(recorder) {}

  void printInst(const llvm::MCInst* instruction, std::uint64_t /*address*/,
                 llvm::StringRef /*annotation*/, const llvm::MCSubtargetInfo& features,
                 llvm::raw_ostream& /*out*/) override {
    recorder_.add_instruction(*instruction, features);
  }
  void printRegName(llvm::raw_ostream& out, llvm::MCRegister reg) const override {
    out << MRI.getName(reg);
  }
  std::pair<const char*, std::uint64_t> getMnemonic(const llvm::MCInst* /*instruction*/) override {
    return {"", 0};
  }

 private:
  Recorder& recorder_;
};

}  // namespace

Transcript transcribe(std::string_view text, const InstructionSet& isa,
                      const std::vector<std::string>& include_folders) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text), {});
  source.setIncludeDirs(include_folders);
  llvm::MCContext context(isa.subtarget->getTargetTriple(), &*isa.syntax, &*isa.registers,
                          &*isa.subtarget, &source, &isa.options);
  // Position-independent, so that RISC-V's `la` is taken to load, as it may.
  const std::unique_ptr<llvm::MCObjectFileInfo> object(
      isa.backend.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(object.get());
  context.setUseNamesOnTempLabels(true);

  Recorder recorder(isa, source);
  LineTap lines(recorder);
  const std::unique_ptr<llvm::MCStreamer> streamer(isa.backend.createAsmStreamer(
      context, std::make_unique<llvm::formatted_raw_ostream>(lines),
      new InstructionTap(isa, recorder), nullptr, nullptr));  // The streamer owns it.
  context.setDiagnosticHandler([&](const llvm::SMDiagnostic& diagnostic, auto&&... /*rest*/) {
    if (diagnostic.getKind() == llvm::SourceMgr::DK_Error) recorder.add_rejected();
  });

  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(source, context, *streamer, *isa.syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      isa.backend.createMCAsmParser(*isa.subtarget, *parser, *isa.opcodes, isa.options));
  parser->setTargetParser(*target_parser);
  parser->addAliasForDirective(".print", ".warning");  // It would write to standard output.
  recorder.follow(*streamer, *target_parser);
  parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  recorder.begin_last_pools();
  streamer->getTargetStreamer()->emitConstantPools();
  return recorder.take();
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = start + 1;
    if (text[start] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (is_in_word(text[start])) {
      while (end < text.size() && is_in_word(text[end])) ++end;
    } else {
      continue;
    }
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

}  // namespace supersched::validator
