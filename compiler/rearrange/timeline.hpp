// The cycles of a sequence on its pipeline, kept up to date as it changes.
//
// A move disturbs the pipeline only for a while. Once all that is in flight has been delayed alike,
// so is all that follows, and the rest need not be run again.
#pragma once

#include <vector>

#include "compiler/rearrange/sequence.hpp"
#include "models/budget.hpp"
#include "models/pipeline.hpp"

namespace supersched::assembly {

class Timeline {
 public:
  Timeline(const RegionModel& model, const Sequence& sequence, Budget& budget);

  /// An estimate of what the sequence's last move adds to the cost. It may stop early, at any
  /// figure above `limit`.
  double change(const Move& move, double limit);
  /// That move stays.
  void commit();
  [[nodiscard]] double estimate() const { return estimate_; }

  /// The cost from an idle pipeline: a loop's cycles a trip once it has settled, or the weighted
  /// cycles until all that is written before each exit is done. It also renews the estimate.
  double measure();

 private:
  struct Input {
    Index from;
    Index reach;  ///< The dependence's distance, in places.
    Cycle latency;
    bool is_latest;  ///< It is whichever trip's increment has issued last.
  };
  /// This is the pipeline just after a place has issued.
  struct Moment {
    PipelineState state;
    Cycle issue = 0;
    Cycle done = 0;  ///< All results so far are written by then.

    void delay(Cycle cycles);
  };

  void start_at(Index place, bool is_idle);
  /// Runs the next place.
  const Moment& advance();
  [[nodiscard]] Index next_place() const { return start_ + count_of(issues_); }
  [[nodiscard]] Cycle issue_at(Index place) const;
  [[nodiscard]] Cycle old_issue(Index place) const;
  [[nodiscard]] bool has_rejoined(Index place) const;
  /// Runs a loop on to this many trips, and gives the cycles of each of the last `timed`.
  double run_loop(int trips, int timed);
  void keep_run();

  const RegionModel& model_;
  const Sequence& sequence_;
  Budget& budget_;
  Index size_;
  bool is_loop_;
  std::vector<std::vector<Input>> inputs_;
  std::vector<const Timing*> timings_;
  std::vector<std::pair<Index, double>> exits_;  // Each has its last operation and its share.

  std::vector<Moment> moments_;  // They are those of one trip.
  Cycle period_ = 0;
  double estimate_ = 0;

  // These hold the run in hand. Its moments go round a ring of one trip and one place.
  Index start_ = 0;
  Index slot_ = 0;
  Index ring_place_ = 0;
  bool is_idle_ = false;  // Nothing has issued before it.
  std::vector<Cycle> issues_;
  std::vector<Moment> ring_;
  bool rejoined_ = false;
  Cycle shift_ = 0;
  double change_ = 0;
};

}  // namespace supersched::assembly
