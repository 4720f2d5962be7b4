#include "formats/input_file.hpp"

#include <algorithm>
#include <filesystem>

#include <boost/algorithm/string/predicate.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "formats/decompressor.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

/// Gives the length of the first of the extensions that the path ends in, in any letter case; or 0.
std::size_t extension_among(std::string_view path,
                            std::initializer_list<std::string_view> extensions) {
  for (const std::string_view extension : extensions) {
    if (boost::algorithm::iends_with(path, extension, std::locale::classic()))
      return extension.size();
  }
  return 0;
}

bool has_input_extension(std::string_view path) {
  return has_dot_extension(path) ||
         extension_among(without_compression(path), {".json", ".jsonl", ".ndjson"}) > 0;
}

}  // namespace

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && has_input_extension(entry->path().native())) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string_view without_compression(std::string_view path) {
  return path.substr(0, path.size() - extension_among(path, {".gz", ".zst"}));
}

bool has_dot_extension(std::string_view path) {
  return extension_among(without_compression(path), {".dot", ".gv"}) > 0;
}

std::vector<std::string> input_files(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path != kStandardInput && std::filesystem::is_directory(path, error)) {
      const std::vector<std::string> below = files_below(path);
      if (below.empty()) throw InputError(path + ": the folder has no .json, .jsonl or .dot file");
      files.insert(files.end(), below.begin(), below.end());
    } else if (error) {
      throw InputError(fmt::format("{}: {}", path, error.message()));
    } else {
      files.push_back(path);
    }
  }
  return files;
}

InputFile::InputFile(const std::string& path)
    : file_(path == kStandardInput ? File(::dup(STDIN_FILENO), "standard input")
                                   : File(path, O_RDONLY)) {}

InputFile::~InputFile() = default;

std::size_t InputFile::read(std::span<char> into) {
  while (!kind_known_) read_start();
  if (decompressor_) return read_compressed(into);
  if (unread_.empty()) return read_stored(into);
  const std::size_t count = unread_.copy(into.data(), into.size());
  unread_.remove_prefix(count);
  return count;
}

bool InputFile::ready(std::chrono::milliseconds patience) {
  pollfd wanted{descriptor(), POLLIN, 0};
  const auto readable = [&] { return ::poll(&wanted, 1, static_cast<int>(patience.count())) > 0; };
  try {
    while (!kind_known_ && readable()) read_start();
  } catch (const std::system_error&) {
    return true;  // read() meets the same error, and reports it.
  }
  return kind_known_ && (!unread_.empty() || readable());
}

/// A pipe may deliver the bytes that tell its kind one by one.
void InputFile::read_start() {
  constexpr std::size_t kStoredBytes = std::size_t{64} << 10;
  stored_.resize(kStoredBytes);
  const std::size_t count = read_stored(std::span(stored_).subspan(unread_.size()));
  unread_ = {stored_.data(), unread_.size() + count};
  kind_known_ = count == 0 || unread_.size() >= Decompressor::kMagicBytes;
  if (kind_known_) decompressor_ = decompressor_for(unread_);
}

std::size_t InputFile::read_stored(std::span<char> into) {
  const std::size_t count = file_.read(into);
  bytes_read_ += count;
  return count;
}

std::size_t InputFile::read_compressed(std::span<char> into) {
  while (true) {
    // Tapes and some archivers pad a file with zeros, with which no gzip member or zstd frame
    // starts.
    while (decompressor_->complete() && unread_.starts_with('\0')) unread_.remove_prefix(1);
    if (!decompressor_->complete() || !unread_.empty()) {
      if (const std::size_t count = decompressor_->step(unread_, into)) return count;
    }
    if (!unread_.empty()) continue;
    unread_ = {stored_.data(), read_stored(stored_)};
    if (!unread_.empty()) continue;
    if (decompressor_->complete()) return 0;
    throw InputError("the compressed file is cut short");
  }
}

}  // namespace supersched
