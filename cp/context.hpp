#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cp/activity.hpp"
#include "cp/nogoods/conflict_analysis.hpp"
#include "cp/nogoods/nogood_store.hpp"
#include "cp/nogoods/search_log.hpp"
#include "heuristics/placer.hpp"
#include "models/slice.hpp"

namespace supersched::cp {

/// What all the spaces of one search share, so that a clone copies little but its variables. It
/// outlives restarts and questions, and belongs to one thread.
struct Context {
  /// Notes that the cause has failed, or has deduced a literal whose opposite holds.
  void note_failure(Cause cause, std::optional<Literal> literal);

  const Problem* problem;
  const Tails& tails;
  std::vector<Cycle> heads;
  Settings settings;
  SearchLog* log = nullptr;  ///< It is set only while a proof is sought.

  /// Once its budget is out, propagators fail at once, so a failure then proves nothing.
  const Slice* slice = nullptr;
  Cost limit = 0;  ///< Only schedules that cost less are wanted.
  Cost bound = 0;  ///< No schedule costs less.
  std::uint64_t nodes = 0;

  std::vector<std::unique_ptr<Filter>> filters{};
  std::vector<Cycle> root_firsts{};  ///< The first cycles at the last restart.
  HallIntervals hall{};
  std::vector<Window> windows = std::vector<Window>(heads.size());  ///< The filters' scratch space.

  /// It is set only if every filter can explain itself. Otherwise the trail stays empty.
  const Latencies* learns_with = nullptr;
  Trail trail{};
  NogoodStore nogoods{};
  ConflictAnalysis analysis{};

  Activity activity{count_of(heads)};
  std::vector<Index> key_nodes{};  ///< These are decided before all others.
  std::optional<Literal> last_decision{};
  Index culprit = kNoNode;  ///< The node whose decision failed first since one was last placed.
  std::optional<Placer> placer{};
  int restarts = 0;
};

}  // namespace supersched::cp
