#include "compiler/assembly/decoder.hpp"

#include <filesystem>

#include <boost/algorithm/string/predicate.hpp>
#include <dlfcn.h>
#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

const LlvmModule& load_llvm_module() {
  namespace fs = std::filesystem;
  const fs::path program_folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {program_folder, program_folder / SUPERSCHED_MODULE_FOLDER}) {
    const fs::path path = folder / "libsupersched_llvm.so";
    if (!fs::exists(path)) continue;
    void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* symbol = handle == nullptr ? nullptr : ::dlsym(handle, kModuleSymbol);
    if (symbol == nullptr) throw InputError(::dlerror());  // NOLINT(concurrency-mt-unsafe)
    return *static_cast<const LlvmModule*>(symbol);
  }
  throw InputError(
      "reading assembly needs the LLVM component, which is not built. Run this command through "
      "scripts/run, or install llvm-19-dev and configure with -DSUPERSCHED_LLVM=ON");
}

std::string in_order_names(std::span<const CpuName> cpus, Architecture architecture) {
  std::vector<std::string_view> names;
  for (const CpuName& cpu : cpus) {
    if (cpu.architecture == architecture && cpu.model == CpuName::Model::kInOrder) {
      names.emplace_back(cpu.name);
    }
  }
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

std::unique_ptr<Decoder> open_decoder(std::string_view cpu) {
  const LlvmModule& llvm = load_llvm_module();
  const std::vector<CpuName> cpus = llvm.cpus();
  std::string_view fault = "is unknown";
  for (const CpuName& known : cpus) {
    if (!boost::algorithm::iequals(known.name, cpu)) continue;
    if (known.model == CpuName::Model::kInOrder) return llvm.open(known);
    fault = known.model == CpuName::Model::kNone
                ? "has no pipeline model in LLVM"
                : "is out of order in LLVM's model, so it reorders instructions itself";
  }
  throw InputError(fmt::format(
      "CPU {:?} {}. The in-order CPUs are, for AArch64: {}; for RISC-V: {}", cpu, fault,
      in_order_names(cpus, Architecture::kAArch64), in_order_names(cpus, Architecture::kRiscV)));
}

}  // namespace supersched::assembly
