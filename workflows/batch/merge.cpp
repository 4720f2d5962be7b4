#include "workflows/batch/merge.hpp"

#include <filesystem>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "models/input_error.hpp"
#include "workflows/batch/sorted_lines.hpp"

namespace supersched {
namespace {

/// A large job array has more shards than the usual limit of 1,024.
void allow_many_open_files() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// Merging reads a file twice, so a pipe or a compressed file is first copied.
File open_rereadable(const std::string& path) {
  if (path != kStandardInput && without_compression(path) == path &&
      std::filesystem::is_regular_file(path)) {
    return {path, O_RDONLY};
  }
  File copy = File::temporary(path == kStandardInput ? "standard input" : path);
  InputFile input(path);
  std::string bytes(std::size_t{64} << 10, '\0');
  while (const std::size_t count = input.read(bytes)) copy.write({bytes.data(), count});
  return copy;
}

/// Whether `line` follows another shard's line, but not the block which that line is for.
bool is_from_another_input(const SavedLine& before, const SavedLine& line) {
  // Within one input, turns rise with the indices, and no faster.
  const std::int64_t turns = line.turn() - before.turn();
  if (before.stamp && (turns < 1 || turns > line.index - before.index)) return true;
  if (!before.stamp || !line.stamp || !line.stamp->link || turns != 1) return false;
  if (before.failed || (before.stamp->link && before.stamp->link->mended)) return false;
  return line.stamp->link->previous != before.stamp->input;
}

/// With no `merged`, it only looks for clashes.
MergeReport merge_lines(std::span<const File> files, OutputFile* merged) {
  using Checksum = std::optional<std::uint32_t>;
  std::optional<std::pair<Checksum, Checksum>> first_settings;
  SortedLines lines(files, [&](const SavedLine& line) {
    const std::pair settings(line.stamp ? Checksum(line.stamp->settings) : std::nullopt,
                             line.filter());
    if (first_settings.value_or(settings) != settings) {
      throw InputError("the command, the machine or the options differ from the earlier lines'");
    }
    first_settings.emplace(settings);
  });
  MergeReport report{.torn = lines.torn()};
  for (SavedLine before; const SavedLine* line = lines.next(); before = *line) {
    if (is_from_another_input(before, *line)) {
      throw InputError(
          fmt::format("{} and {} are shards of different inputs, which differ at index {}",
                      before.file, line->file, before.index));
    }
    if (line->turn() > report.lines && !report.first_missing) {
      report.first_missing = report.lines == 0 ? 0 : before.index + 1;
      report.filtered = line->filter().has_value();
    }
    report.missing = line->turn() - report.lines++;
    report.failed += line->failed ? 1 : 0;
    if (merged != nullptr) merged->write_line(without_shard_link(line->text));
  }
  if (report.lines == 0) {
    throw InputError(report.torn == 0
                         ? "the files hold no results"
                         : "no line is one whole result: each needs a line, ended by a line feed");
  }
  return report;
}

}  // namespace

MergeReport merge_results(std::span<const std::string> paths, const std::string& output) {
  allow_many_open_files();
  std::vector<File> files;
  for (const std::string& path : input_files(paths)) files.push_back(open_rereadable(path));
  if (is_stream(output))
    merge_lines(files, nullptr);  // What a stream is given cannot be taken back.
  OutputFile merged(output);
  const MergeReport report = merge_lines(files, &merged);
  merged.commit();
  return report;
}

}  // namespace supersched
