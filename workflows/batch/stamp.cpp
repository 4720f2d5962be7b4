#include "workflows/batch/stamp.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <zlib.h>

#include "formats/json.hpp"
#include "formats/json_line.hpp"

namespace supersched {
namespace {

constexpr int kStampFormat = 1;
constexpr std::string_view kLineStart = "{\"index\":";

std::string stamp_to_json(const Stamp& stamp) {
  JsonLine line;
  line.add("format", kStampFormat).add("settings", stamp.settings).add("input", stamp.input);
  if (stamp.tried) {
    JsonLine tried;
    if (stamp.tried->seconds != kNoTimeLimit) tried.add("seconds", stamp.tried->seconds);
    if (std::in_range<std::int64_t>(stamp.tried->work)) tried.add("work", stamp.tried->work);
    line.add_json("tried", tried.finish());
  }
  if (const std::optional<FilterMark> mark = stamp.filter) {
    line.add_json("filter",
                  JsonLine().add("checksum", mark->checksum).add("turn", mark->turn).finish());
  }
  if (const std::optional<ShardLink> link = stamp.link) {
    line.add_json(
        "shard",
        JsonLine().add("previous", link->previous).add_flag("mended", link->mended).finish());
  }
  return line.finish();
}

Stamp stamp_from_json(Json object) {
  if (const auto format = object.find("format"); format && format->integer() > kStampFormat) {
    throw InputError("a later release of supersched saved this line");
  }
  const JsonObject fields(object, {"format", "settings", "input", "tried", "filter", "shard"});
  Stamp stamp{static_cast<std::uint32_t>(fields.at("settings").long_integer()),
              static_cast<std::uint32_t>(fields.at("input").long_integer())};
  if (const auto tried = fields.find("tried")) {
    const std::optional<Json> seconds = tried->find("seconds");
    const std::optional<Json> work = tried->find("work");
    stamp.tried = {seconds ? seconds->number() : kNoTimeLimit,
                   work ? static_cast<std::uint64_t>(work->long_integer()) : kNoWorkLimit};
  }
  if (const auto mark = fields.find("filter")) {
    stamp.filter = {static_cast<std::uint32_t>(mark->at("checksum").long_integer()),
                    mark->at("turn").long_integer()};
  }
  if (const auto link = fields.find("shard")) {
    stamp.link = {static_cast<std::uint32_t>(link->at("previous").long_integer()),
                  link->flag("mended")};
  }
  return stamp;
}

/// After a power cut, a file may have zeros where the last writes were to go.
bool may_be_torn(std::string_view text) {
  if (text.find_first_not_of(" \t\r") == std::string_view::npos) return true;
  return kLineStart.starts_with(text.substr(0, std::min(text.find('\0'), kLineStart.size())));
}

}  // namespace

std::uint32_t checksum(std::string_view text) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

std::optional<std::uint32_t> filter_checksum(const BlockFilter& filter) {
  return filter.is_set() ? std::optional(checksum(filter.key())) : std::nullopt;
}

std::optional<Stamp> parse_stamp(std::string_view line) {
  const JsonDocument document(line);
  const std::optional<Json> stamp = document.root().find("saved");
  return stamp ? std::optional(stamp_from_json(*stamp)) : std::nullopt;
}

std::string without_shard_link(std::string_view line) {
  std::string text(line);
  const std::size_t start = text.rfind(R"(,"shard":{"previous":)");
  return start == std::string::npos ? text : text.erase(start, text.find('}', start) + 1 - start);
}

void append_batch_line(std::string& out, std::int64_t index, std::string_view object,
                       const std::optional<Stamp>& stamp) {
  const fmt::format_int digits(index);
  out.append(kLineStart).append(digits.data(), digits.size());
  if (object.size() > 2) out.append(",").append(object.substr(1, object.size() - 2));
  if (stamp) out.append(",\"saved\":").append(stamp_to_json(*stamp));
  out += '}';
}

std::optional<SavedLine> parse_saved_line(std::string_view text) {
  std::optional<JsonDocument> document;
  try {
    document.emplace(text);
  } catch (const InputError&) {
    if (may_be_torn(text)) return {};
    throw InputError("this is no line of results");
  }
  const Json root = document->root();
  const std::optional<Json> index = root.find("index");
  if (!index) throw InputError("this is no line of results: it has no \"index\"");
  const std::optional<Json> status = root.find("status");
  SavedLine line{text, index->long_integer(), status && status->text() == "error"};
  if (line.index < 0) index->refuse("0 or more");
  if (const auto stamp = root.find("saved")) line.stamp = stamp_from_json(*stamp);
  return line;
}

}  // namespace supersched
