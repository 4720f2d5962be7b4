// What a batch adds to a line that it saves, so that a later run can tell what the line is for:
//
//   "saved": {"format": 1, "settings": 2774134, "input": 90210, "tried": {"seconds": 10}}
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/block_filter.hpp"
#include "models/budget.hpp"

namespace supersched {

/// The limits that a task has had in full.
struct Effort {
  double seconds = 0;
  std::uint64_t work = 0;

  [[nodiscard]] bool less_than(const Limits& limits) const {
    return seconds < limits.seconds || work < limits.work;
  }
};

/// Ties a shard's line to the block before it, which another shard has, so that `merge` can tell
/// whether the two shards had the same input.
struct ShardLink {
  std::uint32_t previous = 0;  ///< This is the checksum of that block's text.
  /// This block was in error and has been changed, so the next one's link may be to its old text.
  bool mended = false;
};

/// Says which filter kept a block. It is apart from the settings, since no result depends on it.
struct FilterMark {
  std::uint32_t checksum = 0;
  std::int64_t turn = 0;  ///< The filter kept so many blocks before this one.
};

struct Stamp {
  /// These are checksums, of BatchOptions::settings and of the record.
  std::uint32_t settings = 0;
  std::uint32_t input = 0;
  std::optional<Effort> tried{};  ///< A settled line has none.
  std::optional<ShardLink> link{};
  std::optional<FilterMark> filter{};
};

std::uint32_t checksum(std::string_view text);
/// Gives nothing if no filter is set.
std::optional<std::uint32_t> filter_checksum(const BlockFilter& filter);

/// Gives a line's stamp, if it has one. Throws InputError.
std::optional<Stamp> parse_stamp(std::string_view line);

/// Gives the line as a batch with no shards would have saved it.
std::string without_shard_link(std::string_view line);

/// Appends the job's JSON object to `out`, with the index first and the stamp, if any, last.
void append_batch_line(std::string& out, std::int64_t index, std::string_view object,
                       const std::optional<Stamp>& stamp);

/// What a batch needs to know of a line that one has written.
struct SavedLine {
  std::string_view text{};
  std::int64_t index = 0;
  bool failed = false;
  std::optional<Stamp> stamp{};
  std::string_view file{};

  [[nodiscard]] std::optional<std::uint32_t> filter() const {
    return stamp && stamp->filter ? std::optional(stamp->filter->checksum) : std::nullopt;
  }
  /// Gives the position among the blocks that the batch was to run, with all its shards.
  [[nodiscard]] std::int64_t turn() const {
    return stamp && stamp->filter ? stamp->filter->turn : index;
  }
};

/// Gives nothing if a kill or a full disk tore the line. Throws InputError if no batch wrote it.
std::optional<SavedLine> parse_saved_line(std::string_view text);

}  // namespace supersched
