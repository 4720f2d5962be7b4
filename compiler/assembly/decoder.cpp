#include "compiler/assembly/decoder.hpp"

#include <filesystem>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <dlfcn.h>
#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

std::string in_order_names(std::span<const Cpu> cpus, Architecture architecture) {
  std::vector<std::string_view> names;
  for (const Cpu& cpu : cpus) {
    if (cpu.architecture == architecture && cpu.model == Cpu::Model::kInOrder) {
      names.emplace_back(cpu.name);
    }
  }
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

const void* load_module(const std::string& name, std::string_view purpose) {
  namespace fs = std::filesystem;
  const fs::path program_folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {program_folder, program_folder / SUPERSCHED_MODULE_FOLDER}) {
    const fs::path path = folder / ("lib" + name + ".so");
    if (!fs::exists(path)) continue;
    void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* symbol = handle == nullptr ? nullptr : ::dlsym(handle, (name + "_module").c_str());
    if (symbol == nullptr) throw InputError(::dlerror());  // NOLINT(concurrency-mt-unsafe)
    return symbol;
  }
  throw InputError(fmt::format(
      "{} needs the LLVM component, which is not built. Run this command through scripts/run, or "
      "install llvm-19-dev and configure with -DSUPERSCHED_LLVM=ON",
      purpose));
}

const LlvmModule& llvm_module() {
  return *static_cast<const LlvmModule*>(load_module("supersched_llvm", "reading assembly"));
}

std::unique_ptr<Decoder> open_decoder(std::string_view cpu) {
  const LlvmModule& llvm = llvm_module();
  std::vector<std::string> words;
  boost::split(words, boost::to_lower_copy(std::string(cpu)), [](char c) { return c == '+'; });
  const std::vector<Cpu> cpus = llvm.cpus();
  std::string_view fault = "is unknown";
  for (const Cpu& known : cpus) {
    if (known.name != words.front()) continue;
    if (known.model == Cpu::Model::kInOrder) return llvm.open(known, std::span(words).subspan(1));
    fault = known.model == Cpu::Model::kNone
                ? "has no pipeline model in LLVM"
                : "is out of order in LLVM's model, so it reorders instructions itself";
  }
  throw InputError(fmt::format(
      "CPU {:?} {}. The in-order CPUs are, for AArch64: {}; for RISC-V: {}", cpu, fault,
      in_order_names(cpus, Architecture::kAArch64), in_order_names(cpus, Architecture::kRiscV)));
}

}  // namespace supersched::assembly
