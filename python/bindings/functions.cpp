// The library's functions on one block.
#include "formats/result_file.hpp"
#include "heuristics/catalog.hpp"
#include "python/bindings/call.hpp"

namespace supersched::python {
namespace {

SearchSettings search_settings(int threads, std::uint64_t seed, std::size_t memory_bytes) {
  constexpr int kMostThreads = 1024;
  if (threads < 1 || threads > kMostThreads) throw InputError("threads must be from 1 to 1024");
  return {threads, seed, memory_bytes};
}

/// A block on a machine, with a call's limits.
struct Question {
  Frozen<Block> block;
  Frozen<Machine> machine;
  Call call{{}, {}, nullptr};

  template <class Function>
  auto ask(Function function) {
    return about(*block, [&] { return call.run([&] { return function(*block, *machine); }); });
  }
  template <class Function>
  DrawnResult ask_for_result(Function function) {
    return {ask(function), block, machine};
  }
};

DrawnResult solve_binding(const BlockArgument& block, const MachineArgument& machine,
                          const std::string* file, Seconds time, Work work, Cancellation* cancel,
                          const SearchSettings& settings) {
  Question question{block_of(block), machine_of(machine), {time, work, cancel}};
  return question.ask_for_result([&](const Block& b, const Machine& m) {
    return file != nullptr ? tradeoff(b, m, *file, question.call.limits(), settings)
                           : solve(b, m, question.call.limits(), settings);
  });
}

DrawnResult schedule_binding(const BlockArgument& block, const MachineArgument& machine,
                             const HeuristicArgument& heuristic, Seconds time, Work work,
                             Cancellation* cancel) {
  Question question{block_of(block),
                    machine_of(machine),
                    {time, work, cancel, HeuristicOptions{}.limits.seconds}};
  return question.ask_for_result([&](const Block& b, const Machine& m) {
    const auto* const name = std::get_if<std::filesystem::path>(&heuristic);
    return name != nullptr ? schedule(b, m, name->string(), question.call.limits())
                           : schedule(b, m, policy_of(std::get<PolicyFunction>(heuristic)));
  });
}

NamedLabels label_binding(const BlockArgument& block, const MachineArgument& machine,
                          const std::filesystem::path& heuristic, Seconds time, Work work,
                          Cancellation* cancel, bool follow, std::optional<std::uint64_t> steps,
                          bool regret, std::uint64_t seed, std::size_t memory_bytes) {
  Question question{block_of(block), machine_of(machine), {time, work, cancel}};
  const LabelSettings settings{heuristic, follow, steps.value_or(LabelSettings{}.steps), regret,
                               search_settings(1, seed, memory_bytes)};
  return {question.ask([&](const Block& b, const Machine& m) {
            return label(b, m, question.call.limits(), settings);
          }),
          question.block->name, question.machine->name, regret};
}

Verdict verify_proof_binding(const BlockArgument& block, const MachineArgument& machine,
                             const std::variant<DrawnResult, Dict>& result) {
  const auto* const line = std::get_if<Dict>(&result);
  const Result claim = line != nullptr ? parse_result({.text = json_from_dict(*line)}).result
                                       : static_cast<const Result&>(std::get<DrawnResult>(result));
  return Question{block_of(block), machine_of(machine)}.ask(
      [&](const Block& b, const Machine& m) { return verify_proof(b, m, claim); });
}

void bind_solvers(nb::module_& module) {
  constexpr SearchSettings kDefault;
  module.def(
      "solve",
      [](const BlockArgument& block, const MachineArgument& machine, Seconds time, Work work,
         Cancellation* cancel, int threads, std::uint64_t seed, std::size_t memory_bytes) {
        return solve_binding(block, machine, nullptr, time, work, cancel,
                             search_settings(threads, seed, memory_bytes));
      },
      "block"_a, "machine"_a, SUPERSCHED_LIMITS, "threads"_a = kDefault.threads,
      "seed"_a = kDefault.seed, "memory_bytes"_a = kDefault.memory_bytes,
      "Gives the best schedule, proved if the limits allow.\n\n"
      "`time_limit` is in seconds, and is 10 unless another limit is given. `work_limit` counts\n"
      "search steps of about a microsecond; with it alone, every run gives the same answer.");
  module.def(
      "tradeoff",
      [](const BlockArgument& block, const MachineArgument& machine, const std::string& file,
         Seconds time, Work work, Cancellation* cancel, int threads, std::uint64_t seed,
         std::size_t memory_bytes) {
        return solve_binding(block, machine, &file, time, work, cancel,
                             search_settings(threads, seed, memory_bytes));
      },
      "block"_a, "machine"_a, "file"_a, SUPERSCHED_LIMITS, "threads"_a = kDefault.threads,
      "seed"_a = kDefault.seed, "memory_bytes"_a = kDefault.memory_bytes,
      "As solve(), with the least cost for each number of registers in that file.");
  module.def(
      "certify",
      [](const BlockArgument& block, const MachineArgument& machine, Seconds time, Work work,
         Cancellation* cancel, int threads, std::uint64_t seed, std::size_t memory_bytes) {
        const SearchSettings settings = search_settings(threads, seed, memory_bytes);
        Question question{block_of(block), machine_of(machine), {time, work, cancel}};
        return question.ask_for_result([&](const Block& b, const Machine& m) {
          return certify(b, m, question.call.limits(), settings);
        });
      },
      "block"_a, "machine"_a, SUPERSCHED_LIMITS, "threads"_a = kDefault.threads,
      "seed"_a = kDefault.seed, "memory_bytes"_a = kDefault.memory_bytes,
      "As solve(), with a `proof` for verify_proof(), or else the reason in `no_proof`.");
  module.def("label", label_binding, "block"_a, "machine"_a, "heuristic"_a = "dhasy",
             SUPERSCHED_LIMITS, "follow"_a = false, "steps"_a = nb::none(), "regret"_a = false,
             "seed"_a = kDefault.seed, "memory_bytes"_a = kDefault.memory_bytes,
             "Labels each choice of a list scheduler as optimal or not.\n\n"
             "The walk takes the heuristic's favourite optimal choice, or with `follow` its own,\n"
             "mistakes included. The limits are for the whole walk.");
}

}  // namespace

void bind_functions(nb::module_& module) {
  using Indices = std::vector<Index>;
  bind_solvers(module);
  module.attr("HEURISTIC_NAMES") = nb::tuple(nb::cast(builtin_heuristic_names()));
  module.def("schedule", schedule_binding, "block"_a, "machine"_a, "heuristic"_a = "dhasy",
             SUPERSCHED_LIMITS,
             "Gives a heuristic's schedule.\n\n"
             "It is one of HEURISTIC_NAMES, a file from `train` or `tune`, or a function that\n"
             "takes an Environment and gives one of its `ready`, or None to wait. Only annealing\n"
             "and sweany-beaty heed the limits, which are 0.1 s by default.");
  module.def(
      "bound",
      [](const BlockArgument& block, const MachineArgument& machine) {
        return Question{block_of(block), machine_of(machine)}.ask(bound);
      },
      "block"_a, "machine"_a, "Gives a lower bound on the cost, with no search.");
  module.def(
      "verify",
      [](const BlockArgument& block, const MachineArgument& machine, const Schedule& cycles,
         const Indices& order, const Indices& options) {
        return Question{block_of(block), machine_of(machine)}.ask(
            [&](const Block& b, const Machine& m) { return verify(b, m, cycles, order, options); });
      },
      "block"_a, "machine"_a, "cycles"_a, "order"_a = nb::tuple(), "options"_a = nb::tuple(),
      "Checks any schedule. An in-order machine needs its `order` too.");
  module.def("verify_proof", verify_proof_binding, "block"_a, "machine"_a, "result"_a,
             "Checks a Result, or a line of results as a dict: its schedule, and that its proof\n"
             "shows its status and its bound. One with no proof is not valid.");
}

}  // namespace supersched::python
