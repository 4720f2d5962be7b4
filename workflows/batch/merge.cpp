#include "workflows/batch/merge.hpp"

#include <filesystem>

#include <fcntl.h>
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
  File copy = File::temporary(path);
  InputFile input(path);
  std::string bytes(std::size_t{64} << 10, '\0');
  while (const std::size_t count = input.read(bytes)) copy.write({bytes.data(), count});
  return copy;
}

}  // namespace

MergeReport merge_results(std::span<const std::string> paths, const std::string& output) {
  allow_many_open_files();
  std::vector<File> files;
  for (const std::string& path : input_files(paths)) files.push_back(open_rereadable(path));
  std::optional<std::uint32_t> settings;
  SortedLines lines(files, [&](const SavedLine& line) {
    if (!line.stamp) return;
    if (settings.value_or(line.stamp->settings) != line.stamp->settings) {
      throw InputError("the command, the machine or the options differ from the earlier lines'");
    }
    settings = line.stamp->settings;
  });
  OutputFile merged(output);
  MergeReport report{.torn = lines.torn()};
  while (const SavedLine* line = lines.next()) {
    if (line->index > report.lines && !report.first_missing) report.first_missing = report.lines;
    report.missing = line->index - report.lines++;
    report.failed += line->failed ? 1 : 0;
    merged.write_line(line->text);
  }
  merged.commit();
  return report;
}

}  // namespace supersched
