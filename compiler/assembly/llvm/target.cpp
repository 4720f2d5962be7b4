#include "compiler/assembly/llvm/target.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/RISCVISAInfo.h>

#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

constexpr auto kAArch64Triple = "aarch64-linux-gnu";
constexpr auto kRiscV64Triple = "riscv64-linux-gnu";
constexpr auto kRiscV32Triple = "riscv32-linux-gnu";

const llvm::Target* target_for(const std::string& triple) {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmParser();
  LLVMInitializeAArch64Disassembler();
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmParser();
  LLVMInitializeRISCVDisassembler();
  std::string error;
  return llvm::TargetRegistry::lookupTarget(triple, error);
}

std::unique_ptr<llvm::MCSubtargetInfo> subtarget_for(const Cpu& cpu) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      target_for(cpu.triple)
          ->createMCSubtargetInfo(cpu.triple, cpu.name, llvm::join(cpu.features, ",")));
}

}  // namespace

std::vector<Cpu> llvm_cpus() {
  std::vector<Cpu> cpus;
  for (const Cpu& family : {Cpu{"", Architecture::kAArch64, kAArch64Triple, {}},
                            Cpu{"", Architecture::kRiscV, kRiscV64Triple, {}}}) {
    const auto all = subtarget_for(family);
    for (const llvm::SubtargetSubTypeKV& known : all->getAllProcessorDescriptions()) {
      const llvm::MCSchedModel& model = *known.SchedModel;
      Cpu cpu{known.Key, family.architecture, family.triple,
              !model.hasInstrSchedModel() ? Cpu::Model::kNone
              : model.isOutOfOrder()      ? Cpu::Model::kOutOfOrder
                                          : Cpu::Model::kInOrder};
      if (cpu.architecture == Architecture::kRiscV) {
        const auto subtarget = subtarget_for(cpu);
        if (subtarget->checkFeatures("+32bit")) cpu.triple = kRiscV32Triple;
        if (subtarget->checkFeatures("-32bit,-64bit")) continue;
      }
      cpus.push_back(std::move(cpu));
    }
  }
  return cpus;
}

std::vector<std::string> features_of(const Cpu& cpu, std::span<const std::string> extensions) {
  std::vector<std::string> features;
  if (extensions.empty()) return features;
  llvm::AArch64::ExtensionSet arm;
  if (const auto known = llvm::AArch64::parseCpu(cpu.name)) arm.addCPUDefaults(*known);
  for (const std::string& name : extensions) {
    if (cpu.architecture == Architecture::kAArch64) {
      if (!name.empty() && arm.parseModifier(name)) continue;
    } else if (llvm::RISCVISAInfo::isSupportedExtension(name)) {
      features.push_back('+' + llvm::RISCVISAInfo::getTargetFeatureForExtension(name));
      continue;
    }
    throw InputError("\"+" + name + "\" is no extension that LLVM knows for " + cpu.name);
  }
  arm.toLLVMFeatureList(features);
  return features;
}

LlvmTarget::LlvmTarget(const Cpu& cpu)
    : target(target_for(cpu.triple)),
      subtarget(subtarget_for(cpu)),
      registers(target->createMCRegInfo(cpu.triple)),
      instructions(target->createMCInstrInfo()),
      analysis(target->createMCInstrAnalysis(instructions.get())),
      syntax(target->createMCAsmInfo(*registers, cpu.triple, options)),
      printer(target->createMCInstPrinter(subtarget->getTargetTriple(), 0, *syntax, *instructions,
                                          *registers)) {}

}  // namespace supersched::assembly
