// compare, and its report.
#include "python/bindings/call.hpp"

namespace supersched::python {
namespace {

using HeuristicsByName = nb::typed<nb::mapping, nb::str, HeuristicArgument>;
using Heuristics =
    std::variant<HeuristicArgument, std::vector<HeuristicArgument>, HeuristicsByName>;

/// The schedulers, with the functions that they call kept alive.
struct Field {
  std::vector<Scheduler> schedulers{};
  std::vector<nb::object> functions{};

  void add(const HeuristicArgument& heuristic, const std::optional<std::string>& name = {}) {
    if (const auto* const path = std::get_if<std::filesystem::path>(&heuristic)) {
      schedulers.push_back({.name = name.value_or(*path), .heuristic = *path});
      return;
    }
    const nb::handle function = functions.emplace_back(std::get<PolicyFunction>(heuristic));
    const nb::str own(nb::getattr(function, "__name__", function.type().attr("__name__")));
    schedulers.push_back({name.value_or(own.c_str()), policy_of(function)});
  }
};

template <class Argument>
Argument cast_or_refuse(nb::handle value, const char* wanted) {
  if (Argument argument; nb::try_cast(value, argument)) return argument;
  throw nb::type_error(
      nb::str("{}, and not a value of type {}").format(wanted, nb::inst_name(value)).c_str());
}

Field field_of(const Heuristics& heuristics) {
  Field field;
  if (const auto* const one = std::get_if<HeuristicArgument>(&heuristics)) {
    field.add(*one);
  } else if (const auto* const by_name = std::get_if<HeuristicsByName>(&heuristics)) {
    // Python counts a list as a mapping too, so one with a wrong item ends up here.
    constexpr const char* kWanted = "each heuristic is a name or a function";
    if (!nb::hasattr(*by_name, "items")) throw nb::type_error(kWanted);
    for (const nb::handle item : by_name->items()) {
      field.add(cast_or_refuse<HeuristicArgument>(item[1], kWanted),
                nb::str(nb::object(item[0])).c_str());
    }
  } else {
    for (const HeuristicArgument& heuristic : std::get<1>(heuristics)) field.add(heuristic);
  }
  return field;
}

CompareReport compare_binding(const nb::typed<nb::iterable, BlockArgument>& blocks,
                              const MachineArgument& machine, const Heuristics& heuristics,
                              Seconds time, Work work, Cancellation* cancel, std::uint64_t seed,
                              Index worst, double annealing_time) {
  if (!(annealing_time >= 0)) throw InputError("annealing_time must be 0 or more seconds");
  const Field field = field_of(heuristics);
  Call call(time, work, cancel);
  Comparer comparer(*machine_of(machine), field.schedulers, call.limits(),
                    {seed, worst, {.seconds = annealing_time}});
  for (const nb::handle item : blocks) {
    const Frozen<Block> block =
        block_of(cast_or_refuse<BlockArgument>(item, "each of blocks is a Block or a dict"));
    about(*block, [&] { call.run_interruptibly([&] { comparer.add(*block); }); });
    if (cancel != nullptr && cancel->flag) break;
  }
  return comparer.report();
}

void bind_report(nb::module_& module) {
  using Score = SchedulerScore;
  using Self = CompareReport;
  nb::class_<Score>(module, "Score",
                    "One scheduler's totals. Where an optimum is not proved, they count from the "
                    "best schedule found.")
      .def_ro("name", &Score::name)
      .def_ro("optimal", &Score::optimal)
      .def_ro("non_optimal", &Score::non_optimal)
      .def_ro("undecided", &Score::undecided, "Blocks on which it ties with an unproved best.")
      .def_ro("missing", &Score::missing, "Blocks on which it found no schedule.")
      .def_ro("mean_percent", &Score::mean_percent, "Its mean cost above optimal.")
      .def_ro("max_percent", &Score::max_percent)
      .def_ro("cycles_lost", &Score::cycles_lost, "They are weighted by frequency.")
      .def_ro("seconds", &Score::seconds)
      .def("__repr__", [](const Score& self) {
        return nb::str("<Score of {!r}: {} optimal, {} non-optimal, {} undecided, {} missing>")
            .format(self.name, self.optimal, self.non_optimal, self.undecided, self.missing);
      });
  nb::class_<Self>(module, "Report",
                   "What compare() found. print() shows its tables, and a notebook its page.")
      .def_prop_ro(
          "scores",
          [](const Self& self) -> nb::typed<nb::dict, nb::str, Score> {
            nb::dict by_name;
            for (const Score& score : self.scores) by_name[nb::cast(score.name)] = Score(score);
            return by_name;
          },
          "Each scheduler's by its name, and last that of 'exact'.")
      .def(
          "to_dict", [](const Self& self) { return dict_from_json(self.json); },
          "Gives every table, as `compare --json` does.")
      .def("to_csv", [](const Self& self) { return self.csv; })
      .def(
          "to_html", [](const Self& self) { return self.html; },
          "Gives a self-contained page, with plots and the worst schedules.")
      .def("__str__", [](const Self& self) { return self.text; })
      .def("_repr_html_", [](const Self& self) {
        // The frame keeps the page's style out of the notebook.
        return nb::str(R"(<iframe sandbox style="width:100%;height:40em;border:0" srcdoc="{}">)"
                       "</iframe>")
            .format(nb::module_::import_("html").attr("escape")(self.html));
      });
}

}  // namespace

void bind_compare(nb::module_& module) {
  constexpr CompareSettings kDefault;
  bind_report(module);
  module.def("compare", compare_binding, "blocks"_a, "machine"_a, "heuristics"_a = nb::tuple(),
             SUPERSCHED_LIMITS, "seed"_a = kDefault.seed, "worst"_a = kDefault.worst,
             "annealing_time"_a = kDefault.annealing.seconds,
             "Measures how far heuristics are from optimal.\n\n"
             "They are those of schedule(), in a list or a dict by name; by default, all built-in\n"
             "ones but sweany-beaty. The first one's `worst` blocks are drawn. The limits are the\n"
             "exact solver's, for each block.");
}

}  // namespace supersched::python
