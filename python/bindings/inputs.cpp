// Blocks and machines. A dict goes through JSON, so that it is read by the rules of a file.
#include <mutex>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/block_json.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/machine_file.hpp"
#include "formats/record_reader.hpp"
#include "python/bindings/call.hpp"

namespace supersched::python {
namespace {

template <class T>
Frozen<T> freeze(T value) {
  return {std::make_shared<const T>(std::move(value))};
}

/// Like read_block(), it keeps open what the block leaves to the machine.
Block read_record(const Record& record) {
  try {
    Block stated = parse_stated_block(record);
    stated.frequency = completed(stated, {}).frequency;
    return stated;
  } catch (const InputError& error) {
    PlacedError placed(describe_fault(record, error.what()));
    placed.reason = error.what();
    if (record.format != Format::kUnreadable) placed.block = record_name(record);
    placed.file = record.file;
    placed.line = record.line;
    throw PlacedError(placed);
  }
}

Frozen<Block> block_from_text(const std::string& json) {
  try {
    return freeze(read_block(json));
  } catch (const InputError& error) {
    throw_about(record_name({.text = json, .file = "block"}), error);
  }
}

Frozen<Machine> machine_from_text(const std::string& json) {
  return freeze(parse_machine({.text = json, .file = "machine"}));
}

class BlockReader {
 public:
  BlockReader(const std::vector<std::string>& paths, std::string latency_attribute)
      : records_(paths), latency_attribute_(std::move(latency_attribute)) {}

  Frozen<Block> next() {
    const Unlocked unlocked;
    const std::lock_guard lock(mutex_);
    std::optional<Record> record = records_.next();
    if (!record) throw nb::stop_iteration();
    record->latency_attribute = latency_attribute_;
    return freeze(read_record(*record));
  }

 private:
  std::mutex mutex_;
  RecordReader records_;
  std::string latency_attribute_;
};

/// Gives both classes their fields, as in a file.
template <class T, auto kFromText, auto kToText>
nb::class_<Frozen<T>> bind_frozen(nb::module_& module, const char* name, const char* doc) {
  using Self = Frozen<T>;
  static constexpr auto kToDict = [](const Self& self) { return dict_from_json(kToText(*self)); };
  return nb::class_<Self>(module, name, doc)
      .def(
          "__init__",
          [](Self* self, const Dict& fields) {
            new (self) Self(kFromText(json_from_dict(fields)));
          },
          "fields"_a, "Reads and checks a dict with the fields of a file.")
      .def_prop_ro("name", [](const Self& self) { return self->name; })
      .def("to_dict", kToDict, "Gives the fields of a file, without `meta`.")
      .def(
          "__getitem__",
          [](const Self& self, const nb::str& field) -> nb::any {
            return nb::borrow<nb::any>(nb::object(kToDict(self)[field]));
          },
          "Gives a copy of one field of to_dict().")
      .def("__iter__",
           [](const Self& self) -> nb::typed<nb::iterator, nb::str> {
             return nb::iter(kToDict(self));
           })
      .def("keys",
           [](const Self& self) -> nb::typed<nb::list, nb::str> { return kToDict(self).keys(); })
      .def("__getstate__", [](const Self& self) { return kToText(*self); })
      .def("__setstate__",
           [](Self* self, const std::string& json) { new (self) Self(kFromText(json)); });
}

void bind_block(nb::module_& module) {
  using Self = Frozen<Block>;
  bind_frozen<Block, block_from_text, stated_block_to_json>(
      module, "Block", "A basic block, superblock or treegion that is already read and checked.")
      .def_prop_ro("group", [](const Self& self) { return self->group; })
      .def_prop_ro("frequency", [](const Self& self) { return self->frequency; })
      .def_prop_ro(
          "size", [](const Self& self) { return self->instructions.size(); },
          "The number of instructions.")
      .def("__repr__", [](const Self& self) {
        return nb::str("<Block {!r}: {} instructions>")
            .format(self->name, self->instructions.size());
      });
  module.def(
      "read_block",
      [](const std::string& text, const std::string& latency_attribute) {
        return freeze(read_block(text, {}, latency_attribute));
      },
      "text"_a, nb::kw_only(), "latency_attribute"_a = "",
      "Reads one block from JSON or DOT. `latency_attribute` names the DOT attribute that holds\n"
      "latencies.");
}

void bind_reader(nb::module_& module) {
  using Path = std::filesystem::path;
  nb::class_<BlockReader>(module, "BlockReader",
                          "The blocks of some files. After an InputError, it can go on.")
      .def(
          "__iter__", [](BlockReader& self) { return &self; }, nb::rv_policy::none)
      .def("__next__", &BlockReader::next);
  module.def(
      "read_blocks",
      [](const std::variant<Path, std::vector<Path>>& paths, std::string latency_attribute) {
        const auto* const one = std::get_if<Path>(&paths);
        const std::vector<Path> all = one != nullptr ? std::vector{*one} : std::get<1>(paths);
        return new BlockReader({all.begin(), all.end()}, std::move(latency_attribute));
      },
      "paths"_a, nb::kw_only(), "latency_attribute"_a = "",
      "Streams the blocks of files and folders: JSON, JSON Lines or DOT, plain, gzip or zstd.");
}

void bind_machine(nb::module_& module) {
  using Self = Frozen<Machine>;
  bind_frozen<Machine, machine_from_text, machine_to_json>(
      module, "Machine", "A machine that is already read and checked.")
      .def("__repr__",
           [](const Self& self) { return nb::str("<Machine {!r}>").format(self->name); });
  module.def(
      "find_machine", [](const std::filesystem::path& name) { return machine_of(name); },
      "name_or_path"_a, "Gives the built-in machine of that name, or else the one in that file.");
  nb::list names;
  for (const Machine& machine : builtin_machines()) names.append(machine.name);
  module.attr("MACHINE_NAMES") = nb::tuple(names);
}

}  // namespace

std::string json_from_dict(nb::handle dict) {
  const nb::object plain = nb::cpp_function([](nb::handle value) {
    if (nb::hasattr(value, "tolist")) return value.attr("tolist")();
    throw InputError(fmt::format("it holds a value of type {}", nb::inst_name(value).c_str()));
  });
  try {
    return nb::cast<std::string>(nb::module_::import_("json").attr("dumps")(
        dict, "default"_a = plain, "allow_nan"_a = false));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_ValueError) && !error.matches(PyExc_TypeError)) throw;
    throw InputError(fmt::format("the dict is not JSON: {}", nb::str(error.value()).c_str()));
  }
}

Dict dict_from_json(const std::string& text) {
  return nb::borrow<nb::dict>(nb::module_::import_("json").attr("loads")(text));
}

Frozen<Block> block_of(const BlockArgument& argument) {
  const auto* const read = std::get_if<Frozen<Block>>(&argument);
  return read != nullptr ? *read : block_from_text(json_from_dict(std::get<Dict>(argument)));
}

Frozen<Machine> machine_of(const MachineArgument& argument) {
  if (const auto* const read = std::get_if<Frozen<Machine>>(&argument)) return *read;
  if (const auto* const name = std::get_if<std::filesystem::path>(&argument))
    return freeze(find_machine(*name));
  return machine_from_text(json_from_dict(std::get<Dict>(argument)));
}

void bind_inputs(nb::module_& module) {
  bind_block(module);
  bind_reader(module);
  bind_machine(module);
}

}  // namespace supersched::python
