// No cycle has more live values of a file than it has registers.
//
// A value is surely live from its def's last cycle up to its uses' first. Where those fill the
// file, every other value must keep out: it is defined later, or its uses come by then. This is
// timetabling, as in `cumulative`, without a variable for each value's end and length.
#pragma once

#include "cp/filters/filter.hpp"
#include "models/live_ranges.hpp"

namespace supersched::cp {

class Registers final : public Filter {
 public:
  Registers(const LiveRanges& values, Index file);

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;
  void explain(std::optional<Literal> literal, const Bounds& bounds, std::vector<Literal>& reasons,
               std::uint64_t& ticks) override;

 private:
  /// What the windows say of one value.
  struct Span {
    Window def;
    Cycle needed_until;  // Once it is defined, it is live in every cycle before this one.
    Index last_use;      // The use that says so, or kNoNode.

    [[nodiscard]] Cycle sure_end() const { return std::max(needed_until, def.first + 1); }
    [[nodiscard]] bool is_sure(Cycle cycle) const {
      return def.last <= cycle && cycle < sure_end();
    }
  };

  template <class WindowOf>
  void count_sure(WindowOf window_of, std::uint64_t& ticks);
  [[nodiscard]] bool is_full_without(const Span& span, Cycle cycle) const;
  void explain_outlasting(Index value, Cycle cycle, std::vector<Literal>& reasons) const;
  void explain_live(Cycle cycle, int count, Index except, std::vector<Literal>& reasons) const;
  bool explain_by(Index value, Literal literal, std::vector<Literal>& reasons) const;

  const LiveRanges* values_;
  int limit_;
  std::vector<LiveRange> ranges_;  // Those of this file.
  std::vector<Span> spans_;
  std::vector<int> sure_;  // For each cycle in which a value may be defined.
  std::vector<Cycle> full_;
};

}  // namespace supersched::cp
