// What the parts of the module share.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "library/supersched.hpp"

namespace supersched::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_errors();
void bind_inputs(nb::module_& module);
void bind_cancellation(nb::module_& module);
void bind_answers(nb::module_& module);
void bind_environment(nb::module_& module);
void bind_functions(nb::module_& module);
void bind_compare(nb::module_& module);

/// Python's Block and Machine. They never change, so they can be read without the GIL.
template <class T>
struct Frozen {
  std::shared_ptr<const T> value;

  const T& operator*() const { return *value; }
  const T* operator->() const { return value.get(); }
};

using Dict = nb::typed<nb::dict, nb::str, nb::any>;
using BlockArgument = std::variant<Frozen<Block>, Dict>;
using MachineArgument = std::variant<Frozen<Machine>, std::filesystem::path, Dict>;

Frozen<Block> block_of(const BlockArgument& argument);
Frozen<Machine> machine_of(const MachineArgument& argument);
Dict dict_from_json(const std::string& text);
/// NumPy's arrays and numbers are taken too.
std::string json_from_dict(nb::handle dict);

/// Python's Result. It keeps what it needs to draw itself.
struct DrawnResult : Result {
  Frozen<Block> block;
  Frozen<Machine> machine;
};

/// Python's Labels.
struct NamedLabels : Labels {
  std::string name;
  std::string machine;
  bool with_regret = false;
};

inline std::optional<bool> truth_of(Label label) {
  return label == Label::kUnknown ? std::nullopt : std::optional(label == Label::kOptimal);
}

/// Python's Environment. Its calls release the GIL, so it must turn away a second thread itself.
struct LockedEnvironment {
  Environment environment;
  bool in_use = false;
};

/// Calls a Python function with the library's environment. It may be used without the GIL, but
/// not after the function's last reference is gone.
Policy policy_of(nb::handle function);
using PolicyFunction = nb::typed<nb::callable, Choice(LockedEnvironment&)>;
using HeuristicArgument = std::variant<std::filesystem::path, PolicyFunction>;

/// An InputError that knows where the fault is.
struct PlacedError : InputError {
  using InputError::InputError;

  std::string reason{};
  std::string block{};
  std::string file{};
  std::int64_t line = 0;
};

[[noreturn]] void throw_about(const std::string& block, const InputError& error);

/// Runs `work`, and adds the block's name to an InputError from it.
template <class Work>
auto about(const Block& block, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw_about(block.name, error);
  }
}

}  // namespace supersched::python
