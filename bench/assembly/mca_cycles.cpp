// mca_cycles CPU: reads runs of instructions, each ended by an empty line, and prints the total
// cycles of each in MCA's in-order pipeline. It is `llvm-mca -iterations=1` without LLVM 19's fault
// of dropping registers: every instruction gets a builder of its own.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <iostream>
#include <iterator>
#include <utility>

#include <llvm/MCA/Context.h>
#include <llvm/MCA/CustomBehaviour.h>
#include <llvm/MCA/InstrBuilder.h>
#include <llvm/MCA/Pipeline.h>

#include "compiler/assembly/llvm/reader.hpp"

namespace {

namespace mca = llvm::mca;
namespace assembly = supersched::assembly;
using assembly::LlvmTarget;

unsigned total_cycles(const LlvmTarget& target, std::span<const llvm::MCInst> instructions) {
  constexpr unsigned kCallLatency = 100;
  const llvm::ExitOnError checked;
  const mca::InstrumentManager instruments(*target.subtarget, *target.instructions);
  std::deque<mca::InstrBuilder> builders;
  std::vector<std::unique_ptr<mca::Instruction>> run;
  for (const llvm::MCInst& instruction : instructions) {
    builders.emplace_back(*target.subtarget, *target.instructions, *target.registers,
                          target.analysis.get(), instruments, kCallLatency);
    run.push_back(checked(builders.back().createInstruction(instruction, {})));
  }
  mca::CircularSourceMgr source(run, 1);
  mca::CustomBehaviour behaviour(*target.subtarget, source, *target.instructions);
  mca::Context context(*target.registers, *target.subtarget);
  const mca::PipelineOptions options(0, 0, 0, 0, 0, 0, /*NoAlias=*/true);
  return checked(context.createInOrderPipeline(options, source, behaviour)->run());
}

}  // namespace

int main(int argc, char** argv) {
  using supersched::assembly::Cpu;
  const std::vector<Cpu> cpus = supersched::assembly::llvm_cpus();
  const auto cpu = std::ranges::find(cpus, argc == 2 ? argv[1] : "", &Cpu::name);
  if (cpu == cpus.end()) return 2;
  const LlvmTarget target(*cpu);
  // Every builder warns that a return is not followed.
  if (std::freopen("/dev/null", "w", stderr) == nullptr) return 2;
  const assembly::Text text{{std::istreambuf_iterator(std::cin), {}}};
  std::deque<llvm::MCInst> instructions;
  const auto keep = [&](const llvm::MCInst& instruction,
                        const llvm::MCSubtargetInfo& /*features*/) {
    // An expression lasts only as long as the parser, and MCA never looks inside one.
    for (llvm::MCOperand& operand : instructions.emplace_back(instruction)) {
      if (operand.isExpr()) operand.setExpr(nullptr);
    }
    return supersched::Operation{.statement = supersched::count_of(instructions) - 1};
  };
  std::vector<llvm::MCInst> run;
  for (const assembly::Statement& statement : read_source(target, text, keep).statements) {
    for (const auto& each : statement.operations) run.push_back(instructions[each.statement]);
    if (statement.text == "\n") std::cout << total_cycles(target, std::exchange(run, {})) << '\n';
  }
}
