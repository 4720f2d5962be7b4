#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <string>

#include "formats/record_reader.hpp"
#include "workflows/batch/messages.hpp"

namespace supersched {

/// What a batch runs on: files, or else the indices below a count.
struct BatchInput {
  std::span<const std::string> files{};
  std::int64_t count = 0;
};

/// The tasks that the filter keeps and the shard has, in order.
class TaskSource {
 public:
  TaskSource(const BatchInput& input, const BatchOptions& options, const std::atomic<bool>& cancel)
      : options_(options), cancel_(cancel), count_(input.count) {
    if (!input.files.empty()) reader_.emplace(input.files);
  }

  /// Gives nothing at the end, once cancelled, or while descriptor() has nothing to read.
  std::optional<Request> next() {
    while (!ended() && !cancel_) {
      std::optional<Record> record = reader_ ? reader_->next(false) : Record{};
      if (!record) break;
      const std::int64_t index = seen_++;
      record->latency_attribute = options_.latency_attribute;
      if (!options_.filter.keeps(*record)) continue;
      const std::int64_t turn = kept_++;
      if (options_.shard.has(turn)) {
        ++given_;
        return Request{{.index = index, .record = *record, .turn = turn}, {previous_}};
      }
      if (options_.shard.has(turn + 1)) previous_ = checksum(record->text);
    }
    return {};
  }

  [[nodiscard]] bool ended() const { return reader_ ? reader_->ended() : seen_ == count_; }
  [[nodiscard]] int descriptor() const { return reader_ ? reader_->descriptor() : -1; }
  [[nodiscard]] std::int64_t given() const { return given_; }
  [[nodiscard]] std::int64_t filtered_out() const { return seen_ - kept_; }
  /// Gives nothing if there is a pipe, which has no size and cannot be read twice.
  [[nodiscard]] std::optional<double> share_read() const {
    if (reader_) return reader_->share_read();
    return ended() ? 1 : static_cast<double>(seen_) / static_cast<double>(count_);
  }

 private:
  const BatchOptions& options_;
  const std::atomic<bool>& cancel_;
  std::optional<RecordReader> reader_;
  std::int64_t count_;
  std::int64_t seen_ = 0;
  std::int64_t kept_ = 0;
  std::int64_t given_ = 0;
  std::uint32_t previous_ = 0;  // This is the checksum of the record before this shard's next one.
};

}  // namespace supersched
