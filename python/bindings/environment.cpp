// Environment, and Python functions as the library's policies.
#include <algorithm>

#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include "python/bindings/call.hpp"

namespace supersched::python {
namespace {

using Rows = nb::ndarray<nb::numpy, double, nb::ndim<2>>;
using Names = std::optional<std::vector<std::string>>;

/// The GIL guards `in_use`, so it is held when this is made and when it ends.
class Use {
 public:
  explicit Use(LockedEnvironment& locked) : locked_(&locked) {
    if (std::exchange(locked.in_use, true))
      throw std::runtime_error("this Environment is in use: give each thread its own copy()");
  }
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;
  ~Use() { locked_->in_use = false; }

  Environment& operator*() const { return locked_->environment; }
  Environment* operator->() const { return &locked_->environment; }

 private:
  LockedEnvironment* locked_;
};

Rows rows_of(LockedEnvironment& self, const Names& names) {
  const Use environment(self);
  const std::vector<std::string>& columns = names ? *names : Environment::feature_names();
  auto values = std::make_unique<std::vector<double>>();
  {
    const Unlocked unlocked;
    *values = environment->features(columns);
  }
  const nb::capsule owner(values.get(),
                          [](void* it) noexcept { delete static_cast<std::vector<double>*>(it); });
  return {values.release()->data(), {environment->ready().size(), columns.size()}, owner};
}

/// The same memory, as one record for each row.
nb::object records_of(LockedEnvironment& self, const Names& names) {
  const auto record_type = [](const std::vector<std::string>& columns) {
    nb::list fields;
    for (const std::string& name : columns) fields.append(nb::make_tuple(name, "f8"));
    return nb::module_::import_("numpy").attr("dtype")(fields);
  };
  const nb::object rows = nb::cast(rows_of(self, names));
  // Making the type takes far longer than the features do.
  static nb::handle type_of_all;
  if (!type_of_all) type_of_all = record_type(Environment::feature_names()).release();
  return rows.attr("view")(names ? record_type(*names) : type_of_all).attr("reshape")(-1);
}

template <class Question>
auto ask_solver(LockedEnvironment& self, Seconds time, Work work, Cancellation* cancel,
                Question question) {
  const Use environment(self);
  Call call(time, work, cancel);
  return about(*environment->block(),
               [&] { return call.run([&] { return question(*environment, call.limits()); }); });
}

void bind_state(nb::class_<LockedEnvironment>& type) {
  using Self = LockedEnvironment;
  type.def_prop_ro(
          "done", [](Self& self) { return Use(self)->done(); },
          "Everything has issued, or a pin can no longer be kept.")
      .def_prop_ro(
          "cycle", [](Self& self) { return Use(self)->cycle(); }, "The cycle that is being filled.")
      .def_prop_ro(
          "ready",
          [](Self& self) {
            const std::span ready = Use(self)->ready();
            return std::vector(ready.begin(), ready.end());
          },
          "The instructions that can issue now, ascending.")
      .def_prop_ro(
          "can_wait", [](Self& self) { return Use(self)->can_wait(); },
          "False on a pipeline in which nothing would stall, and where the guard forbids it.")
      .def_prop_ro(
          "cycles",
          [](Self& self) {
            std::vector<std::optional<Cycle>> cycles;
            for (const Cycle cycle : Use(self)->cycles())
              cycles.push_back(cycle == kUnscheduled ? std::nullopt : std::optional(cycle));
            return cycles;
          },
          "Each instruction's cycle so far, or None.")
      .def_prop_ro(
          "block", [](Self& self) { return Frozen<Block>{Use(self)->block()}; },
          "The block, with the machine's latencies filled in.")
      .def_prop_ro("machine", [](Self& self) { return Frozen<Machine>{Use(self)->machine()}; })
      .def_prop_ro(
          "cost", [](Self& self) { return Use(self)->cost(); },
          "None before the end, and if the choices broke a rule.")
      .def(
          "result",
          [](Self& self) {
            const Use it(self);
            return DrawnResult{it->result(), {it->block()}, {it->machine()}};
          },
          "Gives the checked schedule. Its status is 'unknown' while `cost` is None.")
      .def("__repr__", [](Self& self) {
        const Use it(self);
        return it->done() ? std::string("<Environment, done>")
                          : fmt::format("<Environment in cycle {}: ready [{}]>", it->cycle(),
                                        fmt::join(it->ready(), ", "));
      });
}

void bind_questions(nb::class_<LockedEnvironment>& type) {
  using Self = LockedEnvironment;
  type.def(
          "labels",
          [](Self& self, Seconds time, Work work, Cancellation* cancel) {
            const std::vector labels =
                ask_solver(self, time, work, cancel, std::mem_fn(&Environment::labels));
            std::vector<std::optional<bool>> truths(labels.size());
            std::ranges::transform(labels, truths.begin(), truth_of);
            return truths;
          },
          SUPERSCHED_LIMITS,
          "Says for each of `ready` whether it keeps optimum() within reach.\n\n"
          "The limits are for this call, as in solve(). What they leave undecided is None.")
      .def(
          "regrets",
          [](Self& self, Seconds time, Work work, Cancellation* cancel) {
            return ask_solver(self, time, work, cancel, std::mem_fn(&Environment::regrets));
          },
          SUPERSCHED_LIMITS,
          "Gives for each of `ready` the cycles by which it raises optimum(): infinite if it\n"
          "leaves no schedule, and None if the limits did not decide.")
      .def(
          "label",
          [](Self& self, Choice choice, Seconds time, Work work, Cancellation* cancel) {
            return ask_solver(self, time, work, cancel, [&](Environment& it, const Limits& limits) {
              return truth_of(it.label(choice, limits));
            });
          },
          "choice"_a.none(), SUPERSCHED_LIMITS, "Labels one instruction, or with None, waiting.")
      .def(
          "regret",
          [](Self& self, Choice choice, Seconds time, Work work, Cancellation* cancel) {
            return ask_solver(self, time, work, cancel, [&](Environment& it, const Limits& limits) {
              return it.regret(choice, limits);
            });
          },
          "choice"_a.none(), SUPERSCHED_LIMITS,
          "Gives the regret of one instruction, or with None, of waiting.")
      .def(
          "optimum",
          [](Self& self, Seconds time, Work work, Cancellation* cancel) {
            return ask_solver(self, time, work, cancel, std::mem_fn(&Environment::optimum));
          },
          SUPERSCHED_LIMITS,
          "Gives the least cost that can still be reached: infinite if no schedule can, and None\n"
          "if the limits did not decide.");
}

}  // namespace

Policy policy_of(nb::handle function) {
  return [function](Environment& environment) {
    const nb::gil_scoped_acquire locked;
    // Python may keep its argument, so it must own it. Only then does it cost a copy.
    const nb::object lent = nb::cast(LockedEnvironment{std::move(environment)});
    const nb::object answer = function(lent);
    const Use returned(nb::cast<LockedEnvironment&>(lent));
    environment = Py_REFCNT(lent.ptr()) == 1 ? std::move(*returned) : Environment(*returned);
    if (Choice choice; nb::try_cast(answer, choice)) return choice;
    throw nb::type_error(
        fmt::format("a heuristic must give one of env.ready or None, and not a value of type {}",
                    nb::inst_name(answer).c_str())
            .c_str());
  };
}

void bind_environment(nb::module_& module) {
  using Self = LockedEnvironment;
  constexpr EnvironmentSettings kDefault;
  module.attr("FEATURE_NAMES") = nb::tuple(nb::cast(Environment::feature_names()));
  nb::class_<Self> type(module, "Environment",
                        "A list scheduler that is driven from outside.\n\n"
                        "Until it is done, it rests in a cycle in which something is ready.");
  const auto copy = [](Self& self) { return Self{*Use(self)}; };
  type.def(
          "__init__",
          [](Self* self, const BlockArgument& block, const MachineArgument& machine, bool guarded,
             std::uint64_t seed, std::size_t memory_bytes) {
            const Frozen<Block> b = block_of(block);
            const Frozen<Machine> m = machine_of(machine);
            about(*b, [&] { new (self) Self{Environment(*b, *m, {guarded, seed, memory_bytes})}; });
          },
          "block"_a, "machine"_a, nb::kw_only(), "guarded"_a = kDefault.guarded,
          "seed"_a = kDefault.seed, "memory_bytes"_a = kDefault.memory_bytes,
          "Solves nothing yet. `guarded` holds back choices that are likely to break a register\n"
          "limit, a greatest delay or a choice of units, as for the built-in heuristics.")
      .def(
          "step", [](Self& self, Choice choice) { Use(self)->step(choice); }, "choice"_a.none(),
          "Issues one of `ready`, or with None waits for the next cycle.")
      .def("copy", copy, "Gives one that goes its own way, and shares the warm solver.")
      .def("__copy__", copy)
      .def("__deepcopy__", [copy](Self& self, nb::handle /*memo*/) { return copy(self); })
      .def("features", rows_of, "names"_a = nb::none(),
           "Gives a row for each of `ready` and a column for each name, by default all of\n"
           "FEATURE_NAMES. It needs no solve.")
      .def("named_features", records_of, "names"_a = nb::none(),
           nb::sig("def named_features(self, names: collections.abc.Sequence[str] | None = None)"
                   " -> numpy.typing.NDArray[numpy.void]"),
           "Gives the same as a structured array, so that rows['slack'] is a column.")
      .def(
          "suggest",
          [](Self& self, const std::filesystem::path& heuristic) {
            const Use environment(self);
            const Unlocked unlocked;
            return environment->suggest(heuristic);
          },
          "heuristic"_a = "dhasy",
          "Gives what a built-in list heuristic, or one in a file, would choose now.");
  bind_state(type);
  bind_questions(type);
}

}  // namespace supersched::python
