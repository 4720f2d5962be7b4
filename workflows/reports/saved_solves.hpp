#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>

#include "formats/record_reader.hpp"
#include "formats/result_file.hpp"
#include "formats/spool.hpp"
#include "workflows/batch/stamp.hpp"
#include "workflows/verify_result.hpp"

namespace supersched {

/// The results that `solve --output` saved. A bound cannot be checked, so one is believed only if
/// its line's checksums show that it was proved for the same text on the same machine.
class SavedSolves {
 public:
  struct Found {
    Result result;
    std::optional<Effort> tried;  ///< It had these limits, if it is not proved.
  };

  SavedSolves() = default;

  /// Lines with no checksums are passed over. Throws InputError.
  explicit SavedSolves(const std::string& path) {
    for_each_record({&path, 1}, [&](const Record& record) {
      const ResultLine line = parse_result(record);
      const std::optional<Stamp> stamp = parse_stamp(record.text);
      if (!stamp || !line.name || line.error) return;
      lines_[{stamp->settings, stamp->input, std::hash<std::string>()(*line.name)}] =
          texts_.append(record.text);
    });
  }

  /// `text` is what the block was read from, and `settings` are the checksums that a line for this
  /// machine may have.
  [[nodiscard]] std::optional<Found> find(std::string_view text, const Block& block,
                                          const Machine& machine,
                                          std::span<const std::uint32_t> settings) const {
    for (const std::uint32_t setting : settings) {
      const auto entry =
          lines_.find({setting, checksum(text), std::hash<std::string>()(block.name)});
      if (entry == lines_.end()) continue;
      const std::string saved = texts_.read(entry->second);
      const ResultLine line = parse_result({.text = saved});
      const Verification verification = verify_result(block, machine, line);
      if (!verification.valid() || verification.cost != line.result.cost) continue;
      return Found{line.result, parse_stamp(saved).value_or(Stamp{}).tried};
    }
    return {};
  }

 private:
  /// A key is the settings, the input and the name. Checksums alone would collide among many
  /// blocks.
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::size_t>;

  Spool texts_;
  std::map<Key, Extent> lines_;
};

}  // namespace supersched
