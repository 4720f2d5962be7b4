#include "formats/block_filter.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fnmatch.h>

#include "formats/block_file.hpp"
#include "formats/block_json.hpp"

namespace supersched {

bool BlockFilter::admits_name(const std::string& name) const {
  return names.empty() || std::ranges::any_of(names, [&](const std::string& pattern) {
           return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
         });
}

std::optional<bool> BlockFilter::admits(const Record& record) const {
  if (!is_set()) return true;
  try {
    const Block block = record.format == Format::kDot
                            ? parse_stated_block(record)
                            : block_heading_from_json(JsonDocument(record).root(), record);
    if (!admits_name(block.name)) return false;
    if (block.frequency < 0) return std::nullopt;
    return (std::isnan(block.frequency) ? 1 : block.frequency) >= min_frequency.value_or(0);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string BlockFilter::key() const {
  std::string text = fmt::to_string(min_frequency.value_or(0));
  for (const std::string& name : std::set(names.begin(), names.end())) text += '\0' + name;
  return text;
}

}  // namespace supersched
