#include "workflows/launcher/launcher.hpp"

#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "compiler/assembly/corrections.hpp"
#include "formats/output_file.hpp"
#include "formats/temporary_folder.hpp"
#include "models/input_error.hpp"
#include "workflows/launcher/compiler_facts.hpp"

namespace supersched::assembly {
namespace {

namespace fs = std::filesystem;

std::string cpu_of(const CompilerCall& call, const CompilerFacts& facts) {
  const std::string cpu = call.value_of("-mcpu=").value_or(call.value_of("-mtune=").value_or(""));
  if (cpu.empty()) throw InputError("there is no CPU to schedule for; give -mcpu or --cpu");
  if (cpu == "sifive-7-series") return call.value_of("-march=rv32") ? "sifive-e76" : "sifive-u74";
  // GCC spells some extensions in its own way, and repeats them all in the assembly.
  return facts.is_clang() ? cpu : cpu.substr(0, cpu.find('+'));
}

std::string optimized(const std::string& path, Decoder& decoder, const CompilerFacts& facts,
                      LaunchOptions options, const Complaint& warn) {
  options.source.add_promises = [&](Listing& listing) { facts.add_promises(listing); };
  const SourceFile source(path, decoder, options.source);
  auto results = optimize_regions(
      source,
      {.reorder_only = options.source.reorder_only,
       .growth = static_cast<Index>(std::min<double>(
           source.instruction_count() * options.growth_percent / 100, kMostStatements)),
       .effort = effort_within(source, options.effort * source.instruction_count()),
       .batch = {.limits = {.seconds = kNoTimeLimit}, .noun = "region"}},
      warn);
  return validated_text(source, results, warn);
}

/// It opens a decoder if it is given none.
int compile(const CompilerCall& call, const std::string& source, std::unique_ptr<Decoder> decoder,
            const LaunchOptions& options, const Complaint& warn) {
  const std::string output = call.output_of(source);
  const auto run_compiler = [&](const Words& stage) {
    return run_process(
        joined({call.options, call.side_outputs, stage, call.language, {source, "-o", output}}));
  };
  const auto give_up = [&](const InputError& error) {
    warn(fmt::format("{} is not rescheduled: {}", source, error.what()));
  };
  const TemporaryFolder folder;
  const CompilerFacts facts(call, source, folder.path());
  try {
    if (!decoder) decoder = open_decoder(options.cpu.empty() ? cpu_of(call, facts) : options.cpu);
  } catch (const InputError& error) {
    give_up(error);
    return run_compiler({call.assembles ? "-c" : "-S"});
  }

  // A fault in the user's own file fails the build.
  if (Machine machine = decoder->machine; !options.source.machine.empty()) {
    read_corrections(options.source.machine, machine);
  }

  // The compiler names its other files, and the target of the dependencies, after the real output.
  if (const int status = run_compiler(joined({{"-S"}, facts.options()})); status != 0)
    return status;
  const File compiled(output, O_RDONLY);
  fs::remove(output);
  std::string text;
  try {
    text = optimized(fmt::format("/proc/self/fd/{}", compiled.descriptor()), *decoder, facts,
                     options, warn);
  } catch (const InputError& error) {
    give_up(error);
    text = contents_of(compiled);
  }
  if (!call.assembles) {
    OutputFile file(output);
    file.write(text);
    file.commit();
    return 0;
  }
  const File input = File::temporary("the assembler's input");
  input.write(text);
  input.check(::lseek(input.descriptor(), 0, SEEK_SET), "rewind");
  // Clang has already assembled any inline assembly, and warned of it.
  const Words quiet = facts.is_clang() ? Words{"-Qunused-arguments", "-Wa,--no-warn"} : Words{};
  return run_process(
      joined({call.options, quiet, {"-w", "-c", "-x", "assembler", "-", "-o", output}}), {&input});
}

}  // namespace

std::optional<int> launch(const Words& command, const LaunchOptions& options,
                          const Complaint& warn) {
  // A wrong option of ours fails the build, where a wrong CPU of the compiler's only warns.
  std::unique_ptr<Decoder> decoder = options.cpu.empty() ? nullptr : open_decoder(options.cpu);
  const std::optional<CompilerCall> call = CompilerCall::of(command);
  // Code that is not optimized is for a debugger.
  if (!call || call->value_of("-O").value_or("0").find_first_of("0g") == 0) return std::nullopt;
  int status = 0;
  // A file changes its decoder, so only the first can have this one.
  for (const std::string& source : call->sources)
    status = std::max(status, compile(*call, source, std::exchange(decoder, {}), options, warn));
  return status;
}

}  // namespace supersched::assembly
