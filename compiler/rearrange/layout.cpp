#include "compiler/rearrange/layout.hpp"

#include <algorithm>
#include <limits>

namespace supersched::assembly {
namespace {

/// Period p has the operations of stage s in their trip p - s, and ends in the branch of trip p.
class Layout {
 public:
  Layout(const RegionModel& model, const Arrangement& arrangement)
      : model_(model), arrangement_(arrangement), size_(model.size()), order_(size_) {
    const Index start = model.code.is_loop ? arrangement.places.back() + 1 : 0;
    for (Index i = 0; i < size_; ++i) order_[modulo(arrangement.places[i] - start, size_)] = i;
  }

  Plan one_trip() && {
    for (const Index i : order_) add(i, 0, 0);
    return std::move(plan_);
  }

  Plan overlapped() && {
    const int filled = arrangement_.stages() - 1;  // The prologue has so many periods.
    const int last = filled + arrangement_.copies - 1;
    // The prologue ends as the kernel does, so the two share an epilogue.
    const auto epilogue_of = [&](int period) {
      return kFirstEpilogueLabel + (period == last && filled > 0 ? filled - 1 : period);
    };
    add_copies(&Web::enters, -1);
    for (int period = 0; period <= last; ++period) {
      if (period == filled) add_label(Step::Kind::kLabel, kKernelLabel);
      add_period(period, kEndless);
      plan_.back().kind = period == last ? Step::Kind::kRepeat : Step::Kind::kLeave;
      plan_.back().label = period == last ? kKernelLabel : epilogue_of(period);
    }
    for (int period = last; period >= 0; --period) {
      if (period == filled - 1) continue;
      if (period < last) add_label(Step::Kind::kJump, kEndLabel);
      add_label(Step::Kind::kLabel, epilogue_of(period));
      for (int later = 1; later <= filled; ++later) add_period(period + later, period);
      add_copies(&Web::leaves, period);
    }
    add_label(Step::Kind::kLabel, kEndLabel);
    return std::move(plan_);
  }

 private:
  static constexpr int kEndless = std::numeric_limits<int>::max();

  void add_label(Step::Kind kind, int label) {
    plan_.push_back({.kind = kind, .label = static_cast<std::uint8_t>(label)});
  }

  void add_period(int period, int last_trip) {
    for (const Index i : order_) {
      const int trip = period - arrangement_.stage_of(i);
      if (trip >= 0 && trip <= last_trip) add(i, trip, last_trip);
    }
  }

  [[nodiscard]] std::uint8_t shift_of(Index web, int trip) const {
    const int copies = arrangement_.copies;
    return arrangement_.shifts[model_.webs.all[web].bundle * copies + modulo(trip, copies)];
  }

  void add(Index operation, int trip, int last_trip) {
    Step& step = plan_.emplace_back(Step{operation});
    std::ranges::transform(
        model_.webs.of_operand[operation], step.shifts.begin(),
        [&](Webs::Use it) { return it.web == kAbsent ? 0 : shift_of(it.web, trip - it.trip); });
    for (const Passable& it : model_.graph.passable[operation]) {
      const int its_trip = trip - it.distance;
      const bool is_ahead =
          arrangement_.places[it.increment] - it.distance * size_ < arrangement_.places[operation];
      const bool has_run = its_trip < 0 || (its_trip <= last_trip && is_ahead);
      if (has_run != it.is_before)
        step.offset_change += static_cast<std::int32_t>(has_run ? -it.step : it.step);
    }
  }

  void add_copies(bool Web::*crosses, int trip) {
    for (Index w = 0; w < count_of(model_.webs.all); ++w) {
      const Web& web = model_.webs.all[w];
      if (!(web.*crosses) || shift_of(w, trip) == 0) continue;
      Step copy{
          .kind = Step::Kind::kCopy, .from = shifted(web.home, shift_of(w, trip)), .to = web.home};
      if (trip < 0) std::swap(copy.from, copy.to);
      plan_.push_back(copy);
    }
  }

  const RegionModel& model_;
  const Arrangement& arrangement_;
  Index size_;
  std::vector<Index> order_;
  Plan plan_;
};

}  // namespace

Plan lay_out(const RegionModel& model, const Arrangement& arrangement) {
  Layout layout(model, arrangement);
  const bool overlaps = model.code.is_loop && (arrangement.stages() > 1 || arrangement.copies > 1);
  return overlaps ? std::move(layout).overlapped() : std::move(layout).one_trip();
}

}  // namespace supersched::assembly
