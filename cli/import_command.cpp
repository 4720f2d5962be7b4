#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include <fmt/format.h>

#include "cli/assembly_arguments.hpp"
#include "cli/command.hpp"
#include "cli/output_files.hpp"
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
    options
        .add("-o,--output FILE", blocks_path_,
             "For the blocks, as JSON Lines, or - for standard output (default: FILE's name "
             "with .jsonl, in the current folder)")
        .writes(OutputKind::kBlocks);
    options
        .add("--machine-output FILE", machine_path_,
             "For the machine (default: the CPU's name with .json, beside the blocks)")
        .writes(OutputKind::kMachine);
    options.add("--overwrite", overwrite_,
                "Replace an output file whatever it holds, unless it is an input");
  }

  ExitStatus run() override {
    namespace fs = std::filesystem;
    const auto decoder = assembly::open_decoder(arguments_.cpu);
    arguments_.source.reorder_only = true;
    const assembly::SourceFile source(arguments_.file, *decoder, arguments_.source);
    if (source.regions.empty()) {
      throw InputError(arguments_.file +
                       ": there is no block to import, since it has no two "
                       "instructions in a row that may move");
    }
    std::string blocks;
    for (const assembly::CodeRegion& region : source.regions)
      blocks += block_to_json(region.block) + '\n';
    const std::string machine = machine_to_json(decoder->machine) + '\n';

    const std::string stem = arguments_.file == "-" ? "blocks" : fs::path(arguments_.file).stem();
    choose(blocks_path_, stem + ".jsonl", blocks);
    choose(machine_path_, fs::path(blocks_path_).replace_filename(decoder->machine.name + ".json"),
           machine);
    arguments_.require_safe_outputs(source);
    write_file(machine_path_, machine);
    write_file(blocks_path_, blocks);
    if (blocks_path_ == "-" || machine_path_ == "-") return ExitStatus::kSuccess;
    print(
        fmt::format("Wrote {0} blocks to {1}, and the machine to {2}.\nBarriers left out: {3}"
                    "Next: supersched compare {1} --machine {2}\n",
                    source.regions.size(), printable(blocks_path_), printable(machine_path_),
                    assembly::describe_barriers(source)));
    return ExitStatus::kSuccess;
  }

 private:
  /// A file that the user did not name is not replaced unasked.
  void choose(std::string& path, const std::string& by_default, std::string_view content) const {
    if (!path.empty()) return;
    path = by_default;
    if (overwrite_ || !std::filesystem::is_regular_file(path)) return;
    std::ifstream old(path, std::ios::binary);
    if (!std::equal(std::istreambuf_iterator(old), {}, content.begin(), content.end())) {
      throw InputError(path + " exists and differs; name the output, or give --overwrite");
    }
  }

  AssemblyArguments arguments_;
  std::string blocks_path_;
  std::string machine_path_;
  bool overwrite_ = false;
};

const Registration<ImportCommand> kImport({
    .name = "import",
    .summary = "Turn assembly into blocks, and its CPU into a machine",
    .examples = R"(
        # Write kernel.jsonl and cortex-a55.json
        supersched import kernel.s --cpu cortex-a55
        # How far is the compiler, which is source-order here, from optimal?
        supersched compare kernel.jsonl --machine cortex-a55.json)",
});

}  // namespace
}  // namespace supersched::cli
