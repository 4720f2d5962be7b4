#include "compiler/extract/llvm/program.hpp"

#include <array>

#include <fmt/format.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>

#include "models/input_error.hpp"

namespace supersched::extract {
namespace {

constexpr std::string_view kHowToCompile = "make it with clang-19 -O3 -emit-llvm -c";

/// For a module that names no target, the first of these that knows the CPU is taken.
constexpr std::array kUsualTriples{"aarch64-linux-gnu", "riscv64-linux-gnu",
                                   "armv7-linux-gnueabihf", "powerpc64le-linux-gnu",
                                   "x86_64-linux-gnu"};

/// `version` starts with that of the LLVM that wrote the file, if that is known.
void refuse_if_newer(llvm::StringRef version, std::string_view what) {
  unsigned major = 0;
  if (version.consumeInteger(10, major) || major <= LLVM_VERSION_MAJOR) return;
  throw InputError(fmt::format(
      "it is {0} from LLVM {1}, which is newer than the LLVM {2} that reads it; compile with "
      "clang-{2} or an older one",
      what, major, LLVM_VERSION_MAJOR));
}

std::unique_ptr<llvm::Module> parse_module(llvm::StringRef code, llvm::LLVMContext& context) {
  code.consume_front("\xEF\xBB\xBF");
  if (code.trim().empty()) throw InputError("it is empty");
  const llvm::MemoryBufferRef buffer(code, "");
  const bool is_bitcode = llvm::identify_magic(code) == llvm::file_magic::bitcode;
  if (is_bitcode) {
    // Newer bitcode may well parse, and mean something else.
    const auto producer = llvm::expectedToOptional(llvm::getBitcodeProducerString(buffer));
    refuse_if_newer(llvm::StringRef(producer.value_or("")).split("LLVM").second, "bitcode");
  } else if (code.contains('\0')) {
    throw InputError(fmt::format("it is binary or UTF-16, and neither bitcode nor IR in UTF-8; {}",
                                 kHowToCompile));
  }
  llvm::SMDiagnostic fault;
  if (auto module = llvm::parseIR(buffer, fault, context)) return module;
  if (is_bitcode) throw InputError("its bitcode is damaged: " + fault.getMessage().str());
  refuse_if_newer(code.split("clang version ").second, "IR");
  const bool is_ir = code.contains("define ") && code.contains('@');
  throw InputError(fmt::format("line {}: {}{}", fault.getLineNo(), fault.getMessage().str(),
                               is_ir ? "" : fmt::format(". It is not LLVM IR; {}", kHowToCompile)));
}

const llvm::Target* find_target(const std::string& triple) {
  std::string ignored;
  return llvm::TargetRegistry::lookupTarget(triple, ignored);
}

std::vector<std::string_view> cpus_of(const std::string& triple) {
  const std::unique_ptr<llvm::MCSubtargetInfo> generic(
      find_target(triple)->createMCSubtargetInfo(triple, "", ""));
  std::vector<std::string_view> names;
  for (const auto& known : generic->getAllProcessorDescriptions()) names.emplace_back(known.Key);
  return names;
}

std::string triple_of(const llvm::Module& module, const std::string& cpu) {
  if (!module.getTargetTriple().empty()) return module.getTargetTriple();
  for (const char* triple : kUsualTriples) {
    if (llvm::is_contained(cpus_of(triple), cpu)) return triple;
  }
  throw InputError("it has no target triple; add one, or give --cpu with a CPU that LLVM knows");
}

void choose_cpu(llvm::Module& module, const std::string& triple, const std::string& cpu) {
  if (const auto known = cpus_of(triple); !llvm::is_contained(known, cpu)) {
    throw InputError(
        fmt::format("it is compiled for {}, which has no CPU {:?}. Give clang another --target, or "
                    "choose from: {}",
                    triple, cpu, fmt::join(known, ", ")));
  }
  for (llvm::Function& function : module) {
    function.addFnAttr("target-cpu", cpu);
    function.addFnAttr("tune-cpu", cpu);
  }
}

}  // namespace

std::unique_ptr<llvm::Module> read_module(const std::string& code, llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module = parse_module(code, context);
  llvm::StripDebugInfo(*module);
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(*module, &stream)) {
    throw InputError("its IR is invalid: " + faults.substr(0, faults.find('\n')));
  }
  return module;
}

std::unique_ptr<llvm::LLVMTargetMachine> target_machine_for(llvm::Module& module,
                                                            const std::string& cpu) {
  const std::string triple = llvm::Triple::normalize(triple_of(module, cpu));
  const llvm::Target* target = find_target(triple);
  if (target == nullptr) throw InputError(fmt::format("LLVM has no target for {:?}", triple));
  if (!cpu.empty()) choose_cpu(module, triple, cpu);
  llvm::TargetOptions options;
  if (const auto* abi =
          llvm::dyn_cast_or_null<llvm::MDString>(module.getModuleFlag("target-abi"))) {
    options.MCOptions.ABIName = abi->getString();
  }
  std::optional<llvm::Reloc::Model> relocation;
  if (module.getPICLevel() != llvm::PICLevel::NotPIC) relocation = llvm::Reloc::PIC_;
  // As for clang, the features of the whole module must allow its ABI.
  const auto first = llvm::find_if_not(module, std::mem_fn(&llvm::Function::isDeclaration));
  const llvm::StringRef features =
      first == module.end() ? "" : first->getFnAttribute("target-features").getValueAsString();
  std::unique_ptr<llvm::LLVMTargetMachine> machine(
      static_cast<llvm::LLVMTargetMachine*>(target->createTargetMachine(
          triple, cpu, features, options, relocation, module.getCodeModel())));
  if (!machine) throw InputError(fmt::format("LLVM cannot generate code for {:?}", triple));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  return machine;
}

}  // namespace supersched::extract
