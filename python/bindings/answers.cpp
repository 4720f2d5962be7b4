// What the functions return. Each can be pickled, so that it can leave a worker process.
#include <nanobind/stl/tuple.h>

#include "formats/block_file.hpp"
#include "formats/result_file.hpp"
#include "python/bindings/bindings.hpp"
#include "workflows/labels/label_output.hpp"
#include "workflows/output/drawings.hpp"

namespace supersched::python {
namespace {

template <class Self>
nb::typed<nb::dict, nb::str, int> pressure_of(const Self& self) {
  nb::dict peaks;
  for (const auto& [file, count] : self.pressure) peaks[nb::cast(file)] = count;
  return peaks;
}

std::string json_of(const DrawnResult& self) {
  return result_to_json(self.block->name, self.machine->name, self).finish();
}

std::string json_of(const NamedLabels& self) {
  return labels_to_json(self.name, self.machine, self, self.with_regret);
}

std::optional<std::string> svg_of(const DrawnResult& self) {
  if (!self.cost) return std::nullopt;
  const TitledSchedule titled = titled_schedule(name_of(self.status), *self.cost, self.cycles);
  return schedule_chart(completed(*self.block, *self.machine), *self.machine, {&titled, 1});
}

void bind_result(nb::module_& module) {
  using Self = DrawnResult;
  using Pickled = std::tuple<std::string, Frozen<Block>, Frozen<Machine>>;
  nb::class_<TradeoffStep>(module, "TradeoffStep", "The least cost with so many registers.")
      .def_ro("registers", &TradeoffStep::registers)
      .def_ro("cost", &TradeoffStep::cost)
      .def_ro("lower_bound", &TradeoffStep::lower_bound, "It equals the cost once that is proved.")
      .def("__repr__", [](const TradeoffStep& self) {
        return nb::str("<TradeoffStep registers {}, cost {:g}>").format(self.registers, self.cost);
      });
  nb::class_<Self>(module, "Result",
                   "One block's answer, which has passed the checker. print() draws it as text, "
                   "and a notebook as a chart.")
      .def_prop_ro(
          "status", [](const Self& self) { return name_of(self.status); },
          "'optimal', 'feasible', 'infeasible' or 'unknown'.")
      .def_ro("cost", &Self::cost, "The weighted exit time, if there is a schedule.")
      .def_ro("lower_bound", &Self::lower_bound)
      .def_ro("seconds", &Self::seconds)
      .def_ro("cycles", &Self::cycles, "Each instruction's, from 1; empty with no schedule.")
      .def_ro("order", &Self::order, "An order in which to emit the instructions.")
      .def_ro("proved_by", &Self::proved_by, "What closed the gap; empty if it is open.")
      .def_prop_ro(
          "proof",
          [](const Self& self) {
            return self.proof.empty() ? std::nullopt : std::optional(dict_from_json(self.proof));
          },
          "From certify(): a copy of its proof, if it has one.")
      .def_ro("no_proof", &Self::no_proof, "From certify(): why it has none.")
      .def_ro("options", &Self::options, "On a machine with options, each instruction's.")
      .def_prop_ro("pressure", pressure_of<Self>, "The peak in each register file.")
      .def_prop_ro(
          "tradeoff", [](const Self& self) { return self.tradeoff.value_or(Tradeoff{}).steps; },
          "What tradeoff() found, from the fewest registers on.")
      .def_prop_ro(
          "tradeoff_proved",
          [](const Self& self) { return self.tradeoff && self.tradeoff->proved; },
          "Every step's cost is proved, and so is that no schedule needs fewer registers.")
      .def(
          "to_dict", [](const Self& self) { return dict_from_json(json_of(self)); },
          "Gives the fields of a line of results.")
      .def("to_svg", svg_of, "Draws the schedule, if there is one.")
      .def("_repr_svg_", svg_of)
      .def("__str__",
           [](const Self& self) {
             return terminal_chart(completed(*self.block, *self.machine), *self.machine, self);
           })
      .def("__repr__",
           [](const Self& self) {
             return nb::str("<Result of {!r} on {!r}: {}, cost {}>")
                 .format(self.block->name, self.machine->name, name_of(self.status), self.cost);
           })
      .def("__getstate__",
           [](const Self& self) { return Pickled(json_of(self), self.block, self.machine); })
      .def("__setstate__", [](Self* self, const Pickled& state) {
        const auto& [json, block, machine] = state;
        new (self) Self{parse_result({.text = json}).result, block, machine};
      });
}

void bind_verdict(nb::module_& module) {
  using Pickled = std::tuple<std::string, double, nb::dict>;
  nb::class_<Verdict>(module, "Verdict",
                      "The checker's answer. It is true if the schedule is valid.")
      .def_prop_ro("valid", &Verdict::valid)
      .def("__bool__", &Verdict::valid)
      .def_ro("broken_rule", &Verdict::broken_rule, "The first one found; empty if it is valid.")
      .def_prop_ro("cost",
                   [](const Verdict& self) {
                     return self.valid() ? std::optional(self.cost) : std::nullopt;
                   })
      .def_prop_ro("pressure", pressure_of<Verdict>, "The peak in each register file.")
      .def("__repr__",
           [](const Verdict& self) {
             return self.valid() ? nb::str("<Verdict valid, cost {}>").format(self.cost)
                                 : nb::str("<Verdict {}>").format(self.broken_rule);
           })
      .def("__getstate__",
           [](const Verdict& self) {
             return Pickled(self.broken_rule, self.cost, pressure_of(self));
           })
      .def("__setstate__", [](Verdict* self, const Pickled& state) {
        Verdict verdict{std::get<0>(state), std::get<1>(state)};
        for (const auto [file, peak] : std::get<2>(state))
          verdict.pressure.push_back({nb::cast<std::string>(file), nb::cast<int>(peak)});
        new (self) Verdict(std::move(verdict));
      });
}

void bind_labels(nb::module_& module) {
  using Self = NamedLabels;
  using Pickled = std::tuple<std::string, std::string, std::string, bool>;
  nb::class_<Step>(module, "Step", "One decision. The three lists together are the ready list.")
      .def_ro("cycle", &Step::cycle)
      .def_ro("optimal", &Step::optimal)
      .def_ro("non_optimal", &Step::non_optimal)
      .def_ro("unknown", &Step::unknown)
      .def_prop_ro(
          "wait", [](const Step& self) { return truth_of(self.wait); },
          "Whether waiting is optimal; None if that is unknown.")
      .def_ro("chosen", &Step::chosen, "None if the walk waits.")
      .def_ro("regrets", &Step::regrets, "If they were asked for, one for each of non_optimal.")
      .def_ro("wait_regret", &Step::wait_regret)
      .def("__repr__", [](const Step& self) {
        return nb::str("<Step in cycle {}: optimal {}, non-optimal {}, unknown {}, chosen {}>")
            .format(self.cycle, self.optimal, self.non_optimal, self.unknown, self.chosen);
      });
  nb::class_<Self>(module, "Labels", "A labelled walk through one block. print() shows its steps.")
      .def_prop_ro(
          "status", [](const Self& self) { return name_of(self.status); },
          "That of the block's own optimum. Only 'optimal' has steps.")
      .def_ro("cost", &Self::cost)
      .def_ro("seconds", &Self::seconds)
      .def_ro("steps", &Self::steps)
      .def_prop_ro(
          "complete", [](const Self& self) { return self.complete(); }, "Every label is decided.")
      .def(
          "to_dict", [](const Self& self) { return dict_from_json(json_of(self)); },
          "Gives the fields of a line of `label --json`.")
      .def("__str__", [](const Self& self) { return to_terminal(walk_table(self.name, self)); })
      .def("__repr__",
           [](const Self& self) {
             return nb::str("<Labels of {!r} on {!r}: {}, {} steps>")
                 .format(self.name, self.machine, name_of(self.status), self.steps.size());
           })
      .def("__getstate__",
           [](const Self& self) {
             return Pickled(json_of(self), self.name, self.machine, self.with_regret);
           })
      .def("__setstate__", [](Self* self, const Pickled& state) {
        const auto& [json, name, machine, with_regret] = state;
        new (self) Self{parse_labels(json), name, machine, with_regret};
      });
}

}  // namespace

void bind_answers(nb::module_& module) {
  bind_result(module);
  bind_verdict(module);
  bind_labels(module);
}

}  // namespace supersched::python
