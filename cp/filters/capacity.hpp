// No cycle takes more of a resource than there is. bounds/hall_intervals.hpp does the filtering.
//
// Each deduction is explained by overloads: intervals in which the reservations that must overlap
// them need more than the capacity (Baptiste, Le Pape and Nuijten's energetic reasoning).
#pragma once

#include "cp/filters/filter.hpp"

namespace supersched::cp {

class Capacity final : public Filter {
 public:
  /// Filters that run one at a time may share `hall`.
  Capacity(std::vector<Demand> demands, int capacity, HallIntervals& hall);

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override {
    return hall_->narrow(demands_, capacity_, windows, ticks);
  }

  void explain(std::optional<Literal> literal, const Bounds& bounds, std::vector<Literal>& reasons,
               std::uint64_t& ticks) override;

  [[nodiscard]] std::span<const Overload> overloads() const override { return overloads_; }

  /// A Hall interval that the bounds overload, however long the reservations are. Failing that, a
  /// cycle that is overloaded if the node of `side` issues at that end of its window.
  std::optional<Overload> find_overload(const Bounds& bounds, Index side, std::uint64_t& ticks);

 private:
  /// A demand, by the cycles in which it may begin. Time may run backwards.
  struct Task {
    Window start;
    Cycle length;
    int amount;
  };

  void list_tasks(const Bounds& bounds, bool mirrored, Index target, Window own);
  [[nodiscard]] Window span_of_tasks() const;
  [[nodiscard]] std::optional<Window> find_hall_overload(Cycle most_pieces, std::uint64_t& ticks);
  [[nodiscard]] std::optional<Window> find_sure_overload(Index target);
  [[nodiscard]] Overload overload_at(Window interval, bool mirrored) const;
  void explain_overload(Window interval, bool mirrored, std::vector<Literal>& reasons);

  std::vector<Demand> demands_;
  int capacity_;
  HallIntervals* hall_;
  std::vector<Task> tasks_;
  std::vector<Task> pieces_;
  std::vector<int> cells_;
  std::vector<Overload> overloads_;
};

}  // namespace supersched::cp
