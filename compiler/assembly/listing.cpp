#include "compiler/assembly/listing.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <sstream>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "compiler/assembly/foreign_text.hpp"
#include "formats/input_file.hpp"
#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

using Kind = StatementKind;

constexpr std::size_t kAssemblyBytes = std::size_t{512} << 20;

std::string read_assembly(const std::string& path) {
  constexpr std::size_t kChunk = 1 << 20;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text;
  try {
    InputFile file(path);
    std::string chunk(kChunk, '\0');
    for (std::size_t got = 0; text.size() <= kAssemblyBytes && (got = file.read(chunk)) > 0;) {
      text.append(chunk, 0, got);
    }
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
  if (text.size() > kAssemblyBytes) {
    throw InputError(fmt::format("it is over the limit of {} MiB", kAssemblyBytes >> 20));
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

bool is_assemblers_own(std::string_view label) {
  return label.starts_with(".L") || label.find_first_of("0123456789") == 0;
}

}  // namespace

bool LabelUse::*use_in(std::string_view section) {
  if (section == ".eh_frame" || section == ".debug_frame") return &LabelUse::unwind;
  if (section.starts_with(".gcc_except_table")) return &LabelUse::any;
  const auto is_part_of = [&](std::string_view whole) { return section.starts_with(whole); };
  const std::array ordinary{".text", ".rodata", ".srodata", ".data", ".sdata"};
  return std::ranges::any_of(ordinary, is_part_of) ? &LabelUse::table : &LabelUse::record;
}

bool names_anchor(const Statement& statement) {
  return statement.operations.size() == 1 &&
         boost::contains(statement.operations[0].instruction.op, "%pcrel_lo");
}

Listing::Listing(const std::string& path, const Decoder& for_cpu,
                 const PreprocessorOptions& options)
    : decoder(&for_cpu), text{read_assembly(path), options.include_folders} {
  const bool preprocessed = read(path, options);
  require_native_assembly(*this, *decoder);
  // A compiler's file has templates only in its inline assembly, and keeps every line.
  const bool has_templates = hold_inline_assembly() || preprocessed;
  const auto failed = std::ranges::find_if(
      statements, [](const Statement& it) { return it.kind == Kind::kTemplate && it.rejected; });
  if (!preprocessed && has_preprocessor_lines(text.bytes)) {
    hold_all("the file has lines for the C preprocessor; name it .S to have them read");
  } else if (has_templates && failed != statements.end()) {
    hold_all(fmt::format("LLVM cannot expand line {}: {}", failed->line, failed->reason));
  } else if (has_templates) {
    expand();
  }
  for (Statement& it : statements) {
    if (it.expanded) it.text.clear();
  }
  link_content();
  find_label_uses();
  sort_out_marks();
  find_functions();
  find_side_entries();
}

/// Returns whether it ran the preprocessor.
bool Listing::read(const std::string& path, const PreprocessorOptions& options) {
  const std::filesystem::path name(without_compression(path));
  const std::string folder = name.has_parent_path() ? name.parent_path() : ".";
  require_plain_text(text.bytes);
  const bool wanted = name.extension() == ".S" || name.extension() == ".sx" ||
                      !options.defines.empty() ||
                      (path == kStandardInput && has_preprocessor_lines(text.bytes));
  std::vector<std::string> headers;
  if (wanted) {
    headers = preprocess(text, folder, decoder->cpu(), options.defines);
    require_plain_text(text.bytes);
  }
  text.include_folders.push_back(folder);
  static_cast<Source&>(*this) = decoder->read(text);
  included.insert(included.end(), headers.begin(), headers.end());
  return wanted;
}

/// Compilers bracket it with comments. Returns whether there is a template outside it.
bool Listing::hold_inline_assembly() {
  bool has_templates = false;
  bool inside = false;
  for (Statement& it : statements) {
    bool held = inside;
    if (it.body.empty() && it.text.find("APP") != std::string::npos) {
      std::istringstream lines(it.text);
      for (std::string line; std::getline(lines, line);) {
        boost::trim(line);
        if (line == "#APP" || line == "//APP") held = inside = true;
        if (line == "#NO_APP" || line == "//NO_APP") inside = false;
      }
    }
    has_templates = has_templates || (!held && (it.expanded || it.kind == Kind::kTemplate));
    if (held && it.kind == Kind::kInstruction) {
      it.make_barrier(Barrier::kInlineAssembly, "it is between APP and NO_APP");
    } else if (held && it.kind < Kind::kLabel) {
      it.kind = Kind::kOpaque;
    }
  }
  return has_templates;
}

/// If the user's assembler may see other statements than LLVM did, no label or register is sure.
void Listing::hold_all(std::string_view reason) {
  for (Statement& it : statements) {
    if (it.kind == Kind::kInstruction) it.make_barrier(Barrier::kUnparsed, reason);
  }
}

/// Gives each statement a line of its own, and drops the templates that they came from.
void Listing::expand() {
  is_expanded = true;
  for (Statement& it : statements) {
    boost::trim_if(it.text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    if (it.kind == Kind::kTemplate) it = {Kind::kComment, "", "", it.line, it.section};
    if (it.text.size() > it.body.size() && it.text.ends_with(';') && !it.body.empty())
      it.text = it.body;
    it.expanded = false;
    if (it.text.empty()) continue;
    it.text = fmt::format("{}{}\n", it.kind == Kind::kLabel ? "" : "\t", it.text);
  }
}

void Listing::link_content() {
  next_content.resize(statements.size());
  std::vector<Index> next(sections.size(), kAbsent);
  for (Index k = count_of(statements) - 1; k >= 0; --k) {
    Statement& it = statements[k];
    if (it.kind == Kind::kInstruction && it.rejected)
      it.make_barrier(Barrier::kUnparsed, it.reason);
    if (boost::istarts_with(it.body, ".inst") || boost::istarts_with(it.body, ".insn")) {
      it.make_barrier(Barrier::kUnparsed, "it is given by its encoding");
    }
    next_content[k] = next[it.section];
    if (it.has_code() || it.kind == Kind::kData) next[it.section] = k;
  }
}

Index Listing::code_label(Index symbol) const {
  const Index label = symbols[symbol].label;
  const Index next = label == kAbsent ? kAbsent : next_content[label];
  return next != kAbsent && statements[next].has_code() ? label : kAbsent;
}

void Listing::find_label_uses() {
  uses.resize(symbols.size());
  for (Statement& it : statements) {
    const std::string_view section = section_of(it);
    if (it.kind == Kind::kData && section.starts_with(".debug_") && section != ".debug_frame" &&
        !sections[it.section].is_loaded) {
      it.references.clear();
    }
    if (it.symbol != kAbsent && it.kind != Kind::kLabel) symbols[it.symbol].is_special = true;
    const bool anchors = it.kind == Kind::kInstruction && names_anchor(it);
    for (const Reference& reference : it.references) {
      LabelUse& use = uses[reference.symbol];
      (anchors ? use.anchor : use.any) = true;
      if (boost::istarts_with(it.body, ".variant_")) symbols[reference.symbol].is_special = true;
      if (it.kind != Kind::kData) continue;
      use.*use_in(section) = true;
      use.whole = use.whole || (use_in(section) == &LabelUse::table && it.references.size() == 1);
    }
  }
}

void Listing::sort_out_marks() {
  // What comes before the first .loc has no source line that another could give back to it.
  const auto first_location = std::ranges::find(statements, Kind::kLocation, &Statement::kind);
  if (first_location != statements.end()) first_location->kind = Kind::kOpaque;
  for (Index k = count_of(statements) - 1; k >= 0; --k) {
    Statement& it = statements[k];
    // "view 0" asserts that no other .loc is at its address.
    if (it.kind == Kind::kLocation && it.body.ends_with("view 0")) it.kind = Kind::kOpaque;
    if (it.kind == Kind::kComment && boost::trim_left_copy(it.text).find(" %bb.") <= 2)
      it.kind = Kind::kMark;
    if (it.kind != Kind::kLabel || it.symbol == kAbsent || it.text.empty()) continue;
    const Symbol& symbol = symbols[it.symbol];
    if (!symbol.name.starts_with(".L") || uses[it.symbol].any) continue;
    if (!uses[it.symbol].anchor) {
      it.kind = Kind::kMark;
    } else if (next_content[k] != kAbsent) {
      const auto lead = std::span(statements).subspan(k + 1, next_content[k] - k);
      const auto stays = [](const Statement& each) { return each.kind >= Kind::kUnwind; };
      if (std::ranges::none_of(lead, stays)) it.kind = Kind::kAnchor;
    }
  }
}

void Listing::find_functions() {
  functions.push_back({{""}, 0, 0});
  Index size = kAbsent;  // This statement ends the function, if any does.
  bool has_code = false;
  for (Index k = 0; k < count_of(statements); ++k) {
    const Statement& it = statements[k];
    has_code = has_code || it.has_code();
    if (k > 0 && k - 1 == size) {
      functions.back().is_sized = true;
      functions.push_back({{""}, k, k});
    }
    if (it.kind == Kind::kLabel && it.symbol != kAbsent) {
      const Symbol& symbol = symbols[it.symbol];
      const bool is_open = !functions.back().names.front().empty();
      const bool is_candidate = code_label(it.symbol) != kAbsent && !is_assemblers_own(symbol.name);
      if (is_candidate && is_open && !has_code) {
        functions.back().names.push_back(symbol.name);
        size = std::max(size, symbol.size);
      } else if (is_candidate &&
                 (symbol.is_function || !is_open || (symbol.is_global && size < k))) {
        functions.push_back({{symbol.name}, k, k});
        size = symbol.size;
        has_code = false;
      }
    }
    functions.back().end = k + 1;
  }
}

void Listing::find_side_entries() {
  for (Index k = 0; k < count_of(statements); ++k) {
    const Statement& it = statements[k];
    const bool branches = !it.operations.empty() && it.operations.back().transfers_control();
    const bool calls = !it.operations.empty() && it.operations.back().is_call();
    for (const Reference& each : it.references) {
      const Index label = code_label(each.symbol);
      if (label == kAbsent || names_anchor(it)) continue;
      const FunctionRange& owner = function_at(label);
      if ((branches && k >= owner.first && k < owner.end) ||
          std::ranges::count(owner.names, symbols[each.symbol].name) > 0) {
        continue;
      }
      uses[each.symbol].entered = true;
      if (branches || calls) uses[each.symbol].called = true;
    }
  }
}

bool Listing::is_declared(const FunctionRange& range) const {
  if (range.names.front().empty()) return false;
  const Symbol& symbol = symbols[statements[range.first].symbol];
  return symbol.is_function || symbol.is_global;
}

const FunctionRange& Listing::function_at(Index statement) const {
  return *std::ranges::upper_bound(functions, statement, {}, &FunctionRange::end);
}

}  // namespace supersched::assembly
