#include "workflows/batch/saved_run.hpp"

#include <utility>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "models/input_error.hpp"

namespace supersched {

SavedRun::SavedRun(const Journal& journal, const BatchOptions& options)
    : options_(&options),
      lines_(journal.saved_lines([&, settings = checksum(options.settings)](const SavedLine& line) {
        if (!line.stamp) throw InputError("cannot resume: --output did not write this line");
        if (line.stamp->settings != settings) {
          throw InputError(
              "cannot resume: the command, the machine or the options differ from the saved run's");
        }
        if (!options.shard.has(line.index)) {
          throw InputError("cannot resume: this line belongs to another --shard");
        }
      })) {}

void SavedRun::match(Request& request) {
  Request::Head& head = request.head;
  if (unmatched_ == nullptr) unmatched_ = lines_.next();
  if (unmatched_ == nullptr || unmatched_->index != head.index) return;
  const SavedLine& line = *std::exchange(unmatched_, nullptr);
  const Stamp stamp = line.stamp.value_or(Stamp{});
  const bool changed = stamp.input != checksum(head.record.text);
  head.link.mended = changed || (stamp.link && stamp.link->mended);
  // A failure is not kept: its block may have been mended, or have more memory this time.
  if (line.failed) return;
  if (changed) {
    throw InputError(describe_fault(
        head.record, fmt::format("cannot resume: it differs from the block saved as index {} in {}",
                                 head.index, options_->output)));
  }
  // Under a work limit, a try that Ctrl-C cut short would make the result depend on when it came.
  if (stamp.tried && stamp.tried->work == 0 && options_->limits.work != kNoWorkLimit &&
      stamp.tried->seconds == 0) {
    return;
  }
  request.saved = line.text;
  head.settled = !stamp.tried;
  head.tried = stamp.tried.value_or(Effort{});
  head.recall = head.settled || !head.tried.less_than(options_->limits);
}

void SavedRun::require_all_matched() {
  for (const SavedLine* line = unmatched_ != nullptr ? unmatched_ : lines_.next(); line != nullptr;
       line = lines_.next()) {
    if (line->failed) continue;
    throw InputError(fmt::format("{}: cannot resume: it has index {}, but the input is shorter",
                                 options_->output, line->index));
  }
}

}  // namespace supersched
