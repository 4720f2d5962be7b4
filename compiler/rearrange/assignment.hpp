// An arrangement's registers, kept valid while its order changes.
//
// It starts from registers that are valid, such as the written ones, and mends each clash that a
// move causes or refuses the move. So there is always an assignment, and nothing is ever spilled.
#pragma once

#include <span>
#include <vector>

#include "compiler/rearrange/arrangement.hpp"
#include "models/budget.hpp"

namespace supersched::assembly {

class Assignment {
 public:
  /// It works on the arrangement's shifts, and reads its places.
  Assignment(const RegionModel& model, Arrangement& arrangement, Budget& budget);

  /// These operations have moved past others. If it returns false, the move must be undone and then
  /// undo() called.
  bool follow(std::span<const Index> moved, std::uint32_t random);
  void undo(std::span<const Index> moved);

  /// Gives each web its written register where that is free.
  void prefer_written();

 private:
  /// A web in one of the sets of registers that trips take in turn.
  struct Instance {
    Index web;
    int copy;

    friend bool operator==(const Instance&, const Instance&) = default;
  };
  /// An operation reads at twice its place, and writes one later. Both ends are in the span.
  struct Span {
    Index first;
    Index last;
  };
  struct Change {
    Index bundle;
    int copy;
    int shift;
  };

  void find_ends(std::span<const Index> moved);
  void find_end(Index web);
  void limit_ends_of_loop();
  [[nodiscard]] Index moment_of(const Touch& touch) const {
    return 2 * (arrangement_.places[touch.operation] + touch.trip * size_) + (touch.writes ? 1 : 0);
  }
  [[nodiscard]] Span span_of(Index web) const {
    return {moment_of(ends_[web][0]), moment_of(ends_[web][1])};
  }
  [[nodiscard]] bool clash(Instance a, Span span, Instance b) const;
  /// The first instance in the register that clashes with this one, or null.
  [[nodiscard]] const Instance* rival(Instance instance, Register reg) const;
  [[nodiscard]] bool fits(Index bundle, int copy, int shift) const;
  bool settle(Instance instance);
  bool relocate(Instance instance, int depth);
  [[nodiscard]] std::uint8_t& shift_of(Index bundle, int copy) const {
    return arrangement_.shifts[bundle * copies_ + copy];
  }
  [[nodiscard]] Register register_of(Index web, int shift) const;
  void rename(Index bundle, int copy, int shift);
  void rewind(std::size_t changes);

  const Webs& webs_;
  Arrangement& arrangement_;
  Budget& budget_;
  Index size_;
  int copies_;
  bool is_loop_;
  std::vector<std::uint32_t> allowed_;          // They are each bundle's shifts.
  std::vector<std::array<Touch, 2>> ends_;      // They are each web's first and last touch.
  std::vector<std::vector<Instance>> holders_;  // They are each register's.
  std::vector<Change> changes_;                 // They say what the last move has replaced.
  int first_try_ = 0;
};

}  // namespace supersched::assembly
