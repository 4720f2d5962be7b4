#include <filesystem>

#include <fmt/format.h>

#include "cli/assembly_arguments.hpp"
#include "cli/command.hpp"
#include "cli/side_files.hpp"
#include "cli/terminal.hpp"
#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "models/input_error.hpp"
#include "workflows/output/table.hpp"

namespace supersched::cli {
namespace {

class ImportCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.declare(options);
    options.add("-o,--output FILE", blocks_path_,
                "For the blocks, as JSON Lines, or - for standard output (default: FILE's name "
                "with .jsonl, in the current folder)");
    options.add("--machine-output FILE", machine_path_,
                "For the machine (default: the CPU's name with .json, beside the blocks)");
    options.add("--overwrite", overwrite_, "Replace default files that exist and differ");
  }

  ExitStatus run() override {
    namespace fs = std::filesystem;
    const auto decoder = assembly::open_decoder(arguments_.cpu);
    const assembly::SourceFile source(arguments_.file, *decoder, arguments_.source);
    std::string blocks;
    for (const assembly::Region& region : source.regions)
      blocks += block_to_json(region.block) + '\n';
    const std::string machine = machine_to_json(decoder->machine()) + '\n';

    const std::string stem = arguments_.file == "-" ? "blocks" : fs::path(arguments_.file).stem();
    choose(blocks_path_, stem + ".jsonl", blocks);
    choose(machine_path_,
           fs::path(blocks_path_).replace_filename(decoder->machine().name + ".json"), machine);
    if (fs::weakly_canonical(fs::absolute(blocks_path_)) ==
        fs::weakly_canonical(fs::absolute(machine_path_))) {
      throw InputError("the blocks and the machine need a file each");
    }
    machine_path_ == "-" ? print(machine) : write_file(machine_path_, machine);
    blocks_path_ == "-" ? print(blocks) : write_file(blocks_path_, blocks);
    if (blocks_path_ == "-" || machine_path_ == "-") return ExitStatus::kSuccess;
    print(
        fmt::format("Wrote {0} blocks to {1}, and the machine to {2}.\nBarriers left out: {3}.\n"
                    "Next: supersched compare {1} --machine {2}\n",
                    source.regions.size(), printable(blocks_path_), printable(machine_path_),
                    assembly::describe_barriers(source.barriers)));
    return ExitStatus::kSuccess;
  }

 private:
  /// A file that the user did not name is not replaced unasked.
  void choose(std::string& path, const std::string& by_default, std::string_view content) const {
    if (path.empty()) {
      path = by_default;
      if (!overwrite_ && std::filesystem::exists(path) &&
          assembly::read_assembly(path) != content) {
        throw InputError(path + " exists and differs; name the output, or give --overwrite");
      }
    }
    arguments_.require_new(path);
  }

  AssemblyArguments arguments_;
  std::string blocks_path_;
  std::string machine_path_;
  bool overwrite_ = false;
};

const Registration<ImportCommand> kImport({
    .name = "import",
    .summary = "Turn a compiler's assembly into blocks, and its CPU into a machine",
    .examples = R"(
        # Write kernel.jsonl and cortex-a55.json
        supersched import kernel.s --cpu cortex-a55
        # How far is the compiler, which is source-order here, from optimal?
        supersched compare kernel.jsonl --machine cortex-a55.json)",
});

}  // namespace
}  // namespace supersched::cli
