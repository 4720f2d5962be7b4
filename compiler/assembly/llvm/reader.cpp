#include "compiler/assembly/llvm/reader.hpp"

#include <algorithm>

#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmLexer.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/TargetRegistry.h>

#include "compiler/assembly/llvm/recorder.hpp"
#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

using llvm::AsmToken;
using llvm::ParseStatus;
using llvm::SMLoc;

/// LLVM writes out all copies of a repeat before it reads the first.
constexpr std::int64_t kMostRepeats = 1'000'000;

StatementKind kind_of_directive(llvm::StringRef name) {
  if (name == ".loc") return StatementKind::kLocation;
  if (name == ".file") return StatementKind::kFile;
  const bool unwinds = name.starts_with(".cfi_") && !name.ends_with("proc");
  return unwinds ? StatementKind::kUnwind : StatementKind::kOpaque;
}

/// LLVM's parser consults the target about every label, assignment, directive and instruction that
/// it does not skip. This stands between the two, and tells the recorder that a statement begins.
class Witness final : public llvm::MCTargetAsmParser {
 public:
  Witness(const LlvmTarget& target, llvm::MCAsmParser& parser, Recorder& recorder)
      : MCTargetAsmParser(target.options, *target.subtarget, *target.instructions),
        real_(target.target->createMCAsmParser(*target.subtarget, parser, *target.instructions,
                                               target.options)),
        recorder_(recorder) {
    real_->Initialize(parser);
  }

  bool isLabel(AsmToken& token) override {
    recorder_.begin(StatementKind::kLabel);
    return real_->isLabel(token);
  }
  bool equalIsAsmAssignment() override {
    recorder_.begin(StatementKind::kOpaque);
    return real_->equalIsAsmAssignment();
  }
  using MCTargetAsmParser::ParseInstruction;
  bool ParseInstruction(llvm::ParseInstructionInfo& info, llvm::StringRef name, SMLoc place,
                        llvm::OperandVector& operands) override {
    recorder_.begin(StatementKind::kInstruction);
    return real_->ParseInstruction(info, name, place, operands);
  }

  ParseStatus parseDirective(AsmToken directive) override {
    const std::string name = directive.getIdentifier().lower();
    if (templates_.contains(name)) {
      recorder_.pass_template(name, getTok().getString());
      if (name.starts_with(".irp")) repeats_.push_back(repeats_.back());
      if ((name == ".endr" || name == ".exitm") && repeats_.size() > 1) repeats_.pop_back();
      return name.starts_with(".rep") ? limit_repeats() : ParseStatus::NoMatch;
    }
    recorder_.begin(kind_of_directive(name));
    if (name == ".print") {  // LLVM would write to standard output.
      getParser().eatToEndOfStatement();
      return ParseStatus::Success;
    }
    // An .arch that LLVM rejects would leave the CPU with no features.
    const llvm::FeatureBitset features = real_->getSTI().getFeatureBits();
    const llvm::FeatureBitset available = real_->getAvailableFeatures();
    const ParseStatus status = real_->parseDirective(directive);
    if (status.isFailure()) {
      const_cast<llvm::MCSubtargetInfo&>(real_->getSTI()).setFeatureBits(features);
      real_->setAvailableFeatures(available);
    }
    return status;
  }

  bool MatchAndEmitInstruction(SMLoc place, unsigned& opcode, llvm::OperandVector& operands,
                               llvm::MCStreamer& out, uint64_t& error, bool is_inline) override {
    return real_->MatchAndEmitInstruction(place, opcode, operands, out, error, is_inline);
  }
  bool parseRegister(llvm::MCRegister& reg, SMLoc& first, SMLoc& end) override {
    return real_->parseRegister(reg, first, end);
  }
  ParseStatus tryParseRegister(llvm::MCRegister& reg, SMLoc& first, SMLoc& end) override {
    return real_->tryParseRegister(reg, first, end);
  }
  void convertToMapAndConstraints(unsigned kind, const llvm::OperandVector& operands) override {
    real_->convertToMapAndConstraints(kind, operands);
  }

 private:
  /// Reads the count, and puts it back as one token.
  ParseStatus limit_repeats() {
    const llvm::StringRef text = getTok().getString();
    std::int64_t count = 0;
    if (getParser().parseAbsoluteExpression(count)) return ParseStatus::Failure;
    if (count > kMostRepeats / repeats_.back()) {
      throw InputError("a .rept, with those around it, is over the limit of a million repeats");
    }
    if (count >= 0) repeats_.push_back(repeats_.back() * std::max<std::int64_t>(count, 1));
    getLexer().UnLex(AsmToken(AsmToken::Integer, text, count));
    return ParseStatus::NoMatch;
  }

  std::unique_ptr<llvm::MCTargetAsmParser> real_;
  Recorder& recorder_;
  std::vector<std::int64_t> repeats_{1};  // They say how often each open repeat runs in all.
  llvm::StringSet<> templates_{".macro",   ".endm",     ".endmacro",   ".exitm",     ".purgem",
                               ".rept",    ".rep",      ".irp",        ".irpc",      ".endr",
                               ".include", ".altmacro", ".noaltmacro", ".macros_on", ".macros_off"};
};

}  // namespace

Source read_source(const LlvmTarget& target, const Text& text, const Describe& describe) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text.bytes), {});
  sources.setIncludeDirs(text.include_folders);
  llvm::MCContext context(target.subtarget->getTargetTriple(), target.syntax.get(),
                          target.registers.get(), target.subtarget.get(), &sources,
                          &target.options);
  // It is position-independent, so that RISC-V's `la` is taken to load, as it may.
  const std::unique_ptr<llvm::MCObjectFileInfo> object(
      target.target->createMCObjectFileInfo(context, true));
  context.setObjectFileInfo(object.get());

  Recorder recorder(context, target, text.origins, describe);
  target.target->createNullTargetStreamer(recorder);  // The recorder owns it.
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, auto&&... /*rest*/) { recorder.note(diagnostic); });
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, recorder, *target.syntax));
  Witness witness(target, *parser, recorder);
  parser->setTargetParser(witness);
  recorder.report_calls = [&] { parser->Note(SMLoc::getFromPointer(text.bytes.data()), ""); };
  parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  return std::move(recorder).take();
}

}  // namespace supersched::assembly
