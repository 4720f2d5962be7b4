#pragma once

#include "workflows/batch/journal.hpp"
#include "workflows/batch/messages.hpp"

namespace supersched {

/// The lines of the run that a batch resumes, matched with its tasks in order. Whatever does not
/// match throws InputError: to mix the results of two runs, or replace one's, is never wanted.
class SavedRun {
 public:
  SavedRun(const Journal& journal, const BatchOptions& options);

  /// Tells the request what was saved for it, which lasts until the next call.
  void match(Request& request);
  /// Call it at the end of the input, when no saved result may be left over.
  void require_all_matched();

 private:
  const BatchOptions* options_;
  SortedLines lines_;
  const SavedLine* unmatched_ = nullptr;
};

}  // namespace supersched
