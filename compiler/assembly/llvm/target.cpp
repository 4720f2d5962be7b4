#include "compiler/assembly/llvm/target.hpp"

#include <algorithm>

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace supersched::assembly {
namespace {

constexpr auto kAArch64Triple = "aarch64-linux-gnu";
constexpr auto kRiscV64Triple = "riscv64-linux-gnu";
constexpr auto kRiscV32Triple = "riscv32-linux-gnu";

const llvm::Target* target_for(const char* triple) {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmParser();
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmParser();
  std::string error;
  return llvm::TargetRegistry::lookupTarget(triple, error);
}

std::unique_ptr<llvm::MCSubtargetInfo> subtarget_for(const char* triple, llvm::StringRef cpu) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      target_for(triple)->createMCSubtargetInfo(triple, cpu, ""));
}

/// Null for a name that only tunes.
const char* triple_of(const CpuName& cpu) {
  if (cpu.architecture == Architecture::kAArch64) return kAArch64Triple;
  const auto subtarget = subtarget_for(kRiscV64Triple, cpu.name);
  if (subtarget->checkFeatures("+64bit")) return kRiscV64Triple;
  return subtarget->checkFeatures("+32bit") ? kRiscV32Triple : nullptr;
}

/// Files each instruction, and each error, under the line that it came from.
class Collector final : public llvm::MCStreamer {
 public:
  Collector(llvm::MCContext& context, const llvm::SourceMgr& source, std::size_t lines)
      : MCStreamer(context), source_(source), expansions_(lines + 1), rejected_(lines + 1) {}

  void emitInstruction(const llvm::MCInst& instruction,
                       const llvm::MCSubtargetInfo& /*subtarget*/) override {
    // The instructions that a pseudo-instruction expands to have no location of their own.
    expansions_[source_.FindLineNumber(getStartTokLoc()) - 1].push_back(instruction);
  }

  void note(const llvm::SMDiagnostic& diagnostic) {
    const auto line = static_cast<std::size_t>(diagnostic.getLineNo() - 1);
    if (line < rejected_.size()) rejected_[line] = 1;
  }

  LlvmTarget::Expansions take() {
    expansions_.pop_back();
    for (std::size_t line = 0; line < expansions_.size(); ++line) {
      if (rejected_[line] != 0) expansions_[line].clear();
    }
    return std::move(expansions_);
  }

  bool emitSymbolAttribute(llvm::MCSymbol* /*symbol*/, llvm::MCSymbolAttr /*kind*/) override {
    return true;
  }
  void emitCommonSymbol(llvm::MCSymbol* /*symbol*/, uint64_t /*size*/,
                        llvm::Align /*alignment*/) override {}
  void emitZerofill(llvm::MCSection* /*section*/, llvm::MCSymbol* /*symbol*/, uint64_t /*size*/,
                    llvm::Align /*alignment*/, llvm::SMLoc /*place*/) override {}

 private:
  const llvm::SourceMgr& source_;
  LlvmTarget::Expansions expansions_;
  std::vector<char> rejected_;
};

}  // namespace

std::vector<CpuName> llvm_cpus() {
  std::vector<CpuName> cpus;
  for (const auto& [architecture, triple] : {std::pair(Architecture::kAArch64, kAArch64Triple),
                                             std::pair(Architecture::kRiscV, kRiscV64Triple)}) {
    const auto subtarget = subtarget_for(triple, "");
    for (const llvm::SubtargetSubTypeKV& known : subtarget->getAllProcessorDescriptions()) {
      using Model = CpuName::Model;
      const llvm::MCSchedModel& model = *known.SchedModel;
      CpuName cpu{known.Key, architecture,
                  !model.hasInstrSchedModel() ? Model::kNone
                  : model.isOutOfOrder()      ? Model::kOutOfOrder
                                              : Model::kInOrder};
      if (triple_of(cpu) != nullptr) cpus.push_back(std::move(cpu));
    }
  }
  return cpus;
}

LlvmTarget::LlvmTarget(const CpuName& cpu)
    : target(target_for(triple_of(cpu))),
      subtarget(subtarget_for(triple_of(cpu), cpu.name)),
      registers(target->createMCRegInfo(triple_of(cpu))),
      instructions(target->createMCInstrInfo()),
      analysis(target->createMCInstrAnalysis(instructions.get())) {}

void LlvmTarget::parse(std::span<const std::string_view> statements,
                       const std::function<void(const Expansions&)>& use) const {
  std::string text;
  for (const std::string_view statement : statements) text.append(statement) += '\n';
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});

  const llvm::MCTargetOptions options;
  const llvm::Triple& triple = subtarget->getTargetTriple();
  const std::unique_ptr<llvm::MCAsmInfo> syntax(
      target->createMCAsmInfo(*registers, triple.str(), options));
  llvm::MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &source,
                          &options);
  // Position-independent, so that RISC-V's `la` is taken to load, as it may.
  const std::unique_ptr<llvm::MCObjectFileInfo> object(
      target->createMCObjectFileInfo(context, true));
  context.setObjectFileInfo(object.get());

  Collector collector(context, source, statements.size());
  target->createNullTargetStreamer(collector);  // The collector owns it.
  context.setDiagnosticHandler([&](const llvm::SMDiagnostic& diagnostic, auto&&... /*rest*/) {
    collector.note(diagnostic);
  });
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(source, context, collector, *syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      target->createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*target_parser);
  parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  use(collector.take());
}

}  // namespace supersched::assembly
