// Runs LLVM's code generator as llc does, up to the stage that is wanted, and reads each function
// there.
#include <cstdlib>
#include <map>

#include <fmt/format.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/InitializePasses.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetLoweringObjectFile.h>

#include "compiler/extract/llvm/function_reader.hpp"
#include "compiler/extract/llvm/program.hpp"
#include "models/input_error.hpp"

namespace supersched::extract {
namespace {

/// No exception may pass through LLVM, which is built without them.
[[noreturn]] void end_process(const llvm::Twine& message) {
  llvm::errs() << llvm::StringRef(message.str()).trim().split('\n').first << '\n';
  std::_Exit(EXIT_FAILURE);
}

void on_fatal_error(void*, const char* reason, bool) {
  end_process(llvm::Twine("LLVM cannot compile it: ") + reason);
}

void on_diagnostic(const llvm::DiagnosticInfo* diagnostic, void*) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  on_fatal_error(nullptr, text.c_str(), false);
}

void start_llvm() {
  llvm::install_fatal_error_handler(on_fatal_error);
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::PassRegistry& passes = *llvm::PassRegistry::getPassRegistry();
  llvm::initializeCore(passes);
  llvm::initializeCodeGen(passes);
  llvm::initializeScalarOpts(passes);
  llvm::initializeTransformUtils(passes);
}

class ReadingPass final : public llvm::MachineFunctionPass {
 public:
  ReadingPass(const Settings& settings, const FunctionSink& sink, Findings& findings)
      : MachineFunctionPass(identity_), settings_(settings), sink_(sink), findings_(findings) {}

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.addRequired<llvm::MachineBlockFrequencyInfoWrapperPass>();
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& code) override {
    try {
      const auto& frequencies = getAnalysis<llvm::MachineBlockFrequencyInfoWrapperPass>().getMBFI();
      sink_(read_function(code, frequencies, target_of(code)));
    } catch (const std::exception& error) {
      end_process(error.what());
    }
    return false;
  }

 private:
  /// Each function may have a CPU and features of its own.
  const Subtarget& target_of(const llvm::MachineFunction& code) {
    const auto [entry, is_new] =
        targets_.try_emplace(&code.getSubtarget(), code, settings_.own_classes);
    const CpuTiming& timing = entry->second.timing;
    if (!is_new) return entry->second;
    if (!timing.has_model()) {
      const std::string warning = fmt::format(
          "LLVM has no model of the CPU {}, so the latencies are its defaults; give --cpu",
          timing.name());
      if (!llvm::is_contained(findings_.warnings, warning)) findings_.warnings.push_back(warning);
    }
    if (findings_.machine && findings_.machine->name != timing.name()) {
      throw InputError(fmt::format("its functions are for both {} and {}; give --cpu",
                                   findings_.machine->name, timing.name()));
    }
    findings_.machine = timing.machine();
    return entry->second;
  }

  static inline char identity_ = 0;
  const Settings& settings_;
  const FunctionSink& sink_;
  Findings& findings_;
  std::map<const llvm::TargetSubtargetInfo*, Subtarget> targets_;
};

/// Takes the passes before the stage, but not the scheduler, whose order would hide the source's.
/// LLVM's own way to stop early is through options, which are global.
class PassesUpTo final : public llvm::legacy::PassManagerBase {
 public:
  PassesUpTo(Stage stage, llvm::legacy::PassManager& passes)
      : first_unwanted_(stage == Stage::kBeforeAllocation ? &llvm::MachineSchedulerID
                                                          : &llvm::BranchFolderPassID),
        passes_(passes) {}

  void add(llvm::Pass* pass) override {
    reached_ = reached_ || pass->getPassID() == first_unwanted_;
    if (reached_ || pass->getPassID() == &llvm::MachineSchedulerID) {
      unwanted_.emplace_back(pass);
    } else {
      passes_.add(pass);
    }
  }

  [[nodiscard]] bool reached_stage() const { return reached_; }

 private:
  llvm::AnalysisID first_unwanted_;
  llvm::legacy::PassManager& passes_;
  bool reached_ = false;
  std::vector<std::unique_ptr<llvm::Pass>> unwanted_;
};

Findings extract_functions(const std::string& code, const Settings& settings,
                           const FunctionSink& sink) {
  start_llvm();
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(on_diagnostic);
  const std::unique_ptr<llvm::Module> module = read_module(code, context);
  const std::unique_ptr<llvm::LLVMTargetMachine> target = target_machine_for(*module, settings.cpu);

  // A pass manager owns the passes that it is given.
  llvm::legacy::PassManager passes;
  PassesUpTo wanted(settings.stage, passes);
  passes.add(new llvm::TargetLibraryInfoWrapperPass(target->getTargetTriple()));
  llvm::TargetPassConfig* const pipeline = target->createPassConfig(wanted);
  pipeline->setDisableVerify(true);
  passes.add(pipeline);
  auto* const machine_module = new llvm::MachineModuleInfoWrapperPass(target.get());
  passes.add(machine_module);
  if (!pipeline->addISelPasses()) pipeline->addMachinePasses();
  pipeline->setInitialized();
  if (!wanted.reached_stage()) {
    throw InputError(fmt::format("LLVM does not allocate registers and schedule for its target, {}",
                                 module->getTargetTriple()));
  }
  Findings findings;
  passes.add(new ReadingPass(settings, sink, findings));
  passes.add(llvm::createFreeMachineFunctionPass());
  target->getObjFileLowering()->Initialize(machine_module->getMMI().getContext(), *target);
  passes.run(*module);
  return findings;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): load_module() looks for this name.
extern "C" const ExtractModule supersched_extract_module{extract_functions};

}  // namespace supersched::extract
