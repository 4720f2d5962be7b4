#pragma once

#include <utility>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "models/input_error.hpp"
#include "workflows/batch/journal.hpp"
#include "workflows/batch/messages.hpp"

namespace supersched {

/// The lines of the run that a batch resumes, matched with its tasks in order. Whatever does not
/// match throws InputError: to mix the results of two runs, or replace one's, is never wanted.
class SavedRun {
 public:
  SavedRun(const Journal& journal, const BatchOptions& options)
      : options_(options),
        lines_(
            journal.saved_lines([&, settings = checksum(options.settings),
                                 filter = filter_checksum(options.filter)](const SavedLine& line) {
              if (!line.stamp) throw InputError("cannot resume: --output did not write this line");
              if (line.stamp->settings != settings) {
                throw InputError(
                    "cannot resume: the command, the machine or the options differ from the saved "
                    "run's");
              }
              if (line.filter() != filter) {
                throw InputError(
                    "cannot resume: --name or --min-frequency differs from the saved run's");
              }
              if (!options.shard.has(line.turn())) {
                throw InputError("cannot resume: this line belongs to another --shard");
              }
            })) {}

  /// Tells the request what was saved for it, which lasts until the next call.
  void match(Request& request) {
    if (unmatched_ == nullptr) unmatched_ = lines_.next();
    if (unmatched_ == nullptr ||
        (unmatched_->index > request.index && unmatched_->turn() > request.turn))
      return;
    if (unmatched_->index != request.index || unmatched_->turn() != request.turn) {
      throw InputError(
          fmt::format("{}: cannot resume: the input has changed, so that the filters keep other "
                      "blocks up to index {}",
                      options_.output, unmatched_->index));
    }
    const SavedLine& line = *std::exchange(unmatched_, nullptr);
    const Stamp stamp = line.stamp.value_or(Stamp{});
    const bool changed = stamp.input != checksum(request.record.text);
    request.link.mended = changed || (stamp.link && stamp.link->mended);
    // A failure is not kept: its block may have been mended, or have more memory this time.
    if (line.failed) return;
    if (changed) {
      throw InputError(describe_fault(
          request.record,
          fmt::format("cannot resume: it differs from the block saved as index {} in {}",
                      request.index, options_.output)));
    }
    // Under a work limit, a try that Ctrl-C cut short would make the result depend on when it came.
    if (stamp.tried && stamp.tried->work == 0 && options_.limits.work != kNoWorkLimit &&
        stamp.tried->seconds == 0) {
      return;
    }
    request.saved = line.text;
    request.settled = !stamp.tried;
    request.tried = stamp.tried.value_or(Effort{});
    request.recall = request.settled || !request.tried.less_than(options_.limits);
  }

  /// Call it at the end of the input, when no saved result may be left over.
  void require_all_matched() {
    for (const SavedLine* line = unmatched_ != nullptr ? unmatched_ : lines_.next();
         line != nullptr; line = lines_.next()) {
      if (line->failed) continue;
      throw InputError(fmt::format(
          "{}: cannot resume: it has index {}, but the input is shorter{}", options_.output,
          line->index, line->filter() ? ", or the filters now leave that block out" : ""));
    }
  }

 private:
  const BatchOptions& options_;
  SortedLines lines_;
  const SavedLine* unmatched_ = nullptr;
};

}  // namespace supersched
