// mca_cycles CPU: reads runs of instructions, each ended by an empty line, and prints the total
// cycles of each in MCA's in-order pipeline. It is `llvm-mca -iterations=1` without LLVM 19's fault
// of dropping registers: every instruction gets a builder of its own.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <iostream>

#include <llvm/MCA/Context.h>
#include <llvm/MCA/CustomBehaviour.h>
#include <llvm/MCA/InstrBuilder.h>
#include <llvm/MCA/Pipeline.h>

#include "compiler/assembly/llvm/target.hpp"

namespace {

namespace mca = llvm::mca;
using supersched::assembly::LlvmTarget;

unsigned total_cycles(const LlvmTarget& target, std::span<const std::vector<llvm::MCInst>> lines) {
  constexpr unsigned kCallLatency = 100;
  const llvm::ExitOnError checked;
  const mca::InstrumentManager instruments(*target.subtarget, *target.instructions);
  std::deque<mca::InstrBuilder> builders;
  std::vector<std::unique_ptr<mca::Instruction>> run;
  for (const std::vector<llvm::MCInst>& line : lines) {
    for (const llvm::MCInst& instruction : line) {
      builders.emplace_back(*target.subtarget, *target.instructions, *target.registers,
                            target.analysis.get(), instruments, kCallLatency);
      run.push_back(checked(builders.back().createInstruction(instruction, {})));
    }
  }
  mca::CircularSourceMgr source(run, 1);
  mca::CustomBehaviour behaviour(*target.subtarget, source, *target.instructions);
  mca::Context context(*target.registers, *target.subtarget);
  const mca::PipelineOptions options(0, 0, 0, 0, 0, 0, /*NoAlias=*/true);
  return checked(context.createInOrderPipeline(options, source, behaviour)->run());
}

}  // namespace

int main(int argc, char** argv) {
  using supersched::assembly::CpuName;
  const std::vector<CpuName> cpus = supersched::assembly::llvm_cpus();
  const auto cpu = std::ranges::find(cpus, argc == 2 ? argv[1] : "", &CpuName::name);
  if (cpu == cpus.end()) return 2;
  const LlvmTarget target(*cpu);
  // Every builder warns that a return is not followed.
  if (std::freopen("/dev/null", "w", stderr) == nullptr) return 2;
  std::deque<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);
  const std::vector<std::string_view> statements(lines.begin(), lines.end());
  target.parse(statements, [&](const LlvmTarget::Expansions& expansions) {
    for (std::size_t first = 0, end = 0; end < lines.size(); ++end) {
      if (!lines[end].empty()) continue;
      std::cout << total_cycles(target, std::span(expansions).subspan(first, end - first)) << '\n';
      first = end + 1;
    }
  });
}
