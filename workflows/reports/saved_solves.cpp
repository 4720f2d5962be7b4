#include "workflows/reports/saved_solves.hpp"

#include "formats/record_reader.hpp"
#include "formats/result_file.hpp"
#include "workflows/verify_result.hpp"

namespace supersched {

SavedSolves::SavedSolves(const std::string& path) {
  for_each_record({&path, 1}, [&](const Record& record) {
    const ResultLine line = parse_result(record);
    const std::optional<Stamp> stamp = parse_stamp(record.text);
    if (!stamp || !line.name || line.error) return;
    lines_[{stamp->settings, stamp->input, std::hash<std::string>()(*line.name)}] =
        texts_.append(record.text);
  });
}

std::optional<SavedSolves::Found> SavedSolves::find(std::string_view text, const Block& block,
                                                    const Machine& machine,
                                                    std::span<const std::uint32_t> settings) const {
  for (const std::uint32_t setting : settings) {
    const auto entry = lines_.find({setting, checksum(text), std::hash<std::string>()(block.name)});
    if (entry == lines_.end()) continue;
    const std::string saved = texts_.read(entry->second);
    const ResultLine line = parse_result({.text = saved});
    const Verification verification = verify_result(block, machine, line);
    if (!verification.valid() || verification.cost != line.result.cost) continue;
    return Found{line.result, parse_stamp(saved).value_or(Stamp{}).tried};
  }
  return {};
}

}  // namespace supersched
