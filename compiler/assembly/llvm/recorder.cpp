#include "compiler/assembly/llvm/recorder.hpp"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCParser/AsmLexer.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCValue.h>
#include <llvm/MC/TargetRegistry.h>

#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

using llvm::AsmToken;
using llvm::StringRef;

constexpr unsigned kFileBuffer = 1;
constexpr Index kMostIncludes = 10'000;
/// A directive such as .dcb emits its values one at a time.
constexpr Index kMostValues = 4'000'000;

StringRef between(const char* first, const char* end) {
  return {first, static_cast<std::size_t>(end - first)};
}

bool is_displaced(const llvm::MCExpr& value) {  // NOLINT(misc-no-recursion): as is the parser.
  llvm::MCValue sum;
  if (value.evaluateAsRelocatable(sum, nullptr, nullptr)) {
    return !sum.isAbsolute() && sum.getConstant() != 0;
  }
  const auto* both = llvm::dyn_cast<llvm::MCBinaryExpr>(&value);
  if (both == nullptr) return false;
  const bool adds =
      both->getOpcode() == llvm::MCBinaryExpr::Add || both->getOpcode() == llvm::MCBinaryExpr::Sub;
  return is_displaced(*both->getLHS()) || is_displaced(*both->getRHS()) ||
         (adds && (llvm::isa<llvm::MCConstantExpr>(both->getLHS()) ||
                   llvm::isa<llvm::MCConstantExpr>(both->getRHS())));
}

/// Whether the tokens name the current place, or a numbered label as in `1f`.
bool names_place(std::span<const AsmToken> tokens, bool numbered) {
  for (std::size_t k = 1; k < tokens.size(); ++k) {
    const StringRef word = tokens[k].getString();
    if (word == ".") return true;
    if (numbered && tokens[k - 1].is(AsmToken::Integer) && (word == "f" || word == "b"))
      return true;
  }
  return false;
}

}  // namespace

Recorder::Recorder(llvm::MCContext& context, const LlvmTarget& target,
                   std::span<const Index> origins, const Describe& describe)
    : MCStreamer(context),
      target_(target),
      origins_(origins),
      describe_(describe),
      disassembler_(target.target->createMCDisassembler(*target.subtarget, context)),
      recorded_(sources().getMemoryBuffer(kFileBuffer)->getBufferStart()) {}

const llvm::SourceMgr& Recorder::sources() const { return *getContext().getSourceManager(); }

Index Recorder::number_of(const llvm::MCSymbol& symbol) {
  const auto [entry, is_new] = symbols_.try_emplace(&symbol, count_of(source_.symbols));
  if (is_new) source_.symbols.push_back({symbol.getName().str()});
  return entry->second;
}

/// LLVM's own search is linear, and a file may have a hundred thousand buffers.
unsigned Recorder::buffer_at(const char* place) {
  for (auto id = static_cast<unsigned>(buffers_.size()); id++ < sources().getNumBuffers();) {
    buffers_.emplace(sources().getMemoryBuffer(id)->getBufferStart(), id);
    if (!sources().getParentIncludeLoc(id).isValid()) continue;
    source_.included.push_back(sources().getMemoryBuffer(id)->getBufferIdentifier().str());
    ++closed_buffers_;
    if (count_of(source_.included) > kMostIncludes) {
      throw InputError("it is over the limit of 10,000 uses of .include; one may include itself");
    }
  }
  return std::prev(buffers_.upper_bound(place))->second;
}

/// The place itself, or the call or the .include in the user's file that led there.
const char* Recorder::place_in_file(const char* place) {
  if (buffer_at(place) != kFileBuffer && sources().getNumBuffers() > closed_buffers_) {
    if (call_ == nullptr) report_calls();
    if (call_ != nullptr) place = call_;
  }
  while (place != nullptr && buffer_at(place) != kFileBuffer) {
    place = sources().getParentIncludeLoc(buffer_at(place)).getPointer();
  }
  return place == nullptr ? recorded_ : place;
}

Statement& Recorder::add(StatementKind kind, const char* place, StringRef text) {
  if (last() + template_count_ >= kMostStatements) {
    throw InputError("it is over the limit of 4 million statements, with macros expanded");
  }
  const auto [entry, is_new] = sections_.emplace(getCurrentSection(), count_of(source_.sections));
  if (is_new) {
    namespace elf = llvm::ELF;
    const auto& section = llvm::cast<llvm::MCSectionELF>(*getCurrentSection().first);
    const unsigned flags =
        section.getFlags() & (elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR);
    source_.sections.push_back(
        {section.getName().str(), (flags & elf::SHF_ALLOC) != 0, flags == elf::SHF_ALLOC});
  }
  const unsigned line = sources().FindLineNumber(llvm::SMLoc::getFromPointer(place), kFileBuffer);
  return source_.statements.emplace_back(
      Statement{.kind = kind,
                .text = text.str(),
                .line = line <= origins_.size() ? origins_[line - 1] : static_cast<Index>(line),
                .section = entry->second});
}

/// The text between two statements is comments, or what the parser deals with by itself.
void Recorder::add_gap(const char* end) {
  if (end <= recorded_) return;
  StringRef gap = between(std::exchange(recorded_, end), end);
  bool is_template = false;
  bool in_line_marker = false;
  llvm::AsmLexer lexer(*target_.syntax);
  lexer.setBuffer(sources().getMemoryBuffer(kFileBuffer)->getBuffer(), gap.begin());
  while (lexer.Lex().isNot(AsmToken::Eof) && lexer.getTok().getLoc().getPointer() < end) {
    const AsmToken& token = lexer.getTok();
    if (token.is(AsmToken::HashDirective)) in_line_marker = true;
    if (token.is(AsmToken::EndOfStatement)) in_line_marker = false;
    if (in_line_marker || token.is(AsmToken::EndOfStatement) || token.is(AsmToken::Comment))
      continue;
    is_template = true;
    if (token.is(AsmToken::Identifier)) names_.emplace_back(last() + 1, token.getString());
  }
  if (is_template || gap.contains("/*")) {
    add(is_template ? StatementKind::kTemplate : StatementKind::kComment, gap.begin(), gap);
    return;
  }
  while (!gap.empty()) {
    const StringRef line = gap.take_front(gap.split('\n').first.size() + 1);
    add(StatementKind::kComment, line.begin(), line);
    gap = gap.drop_front(line.size());
  }
}

void Recorder::begin(StatementKind kind) {
  record_errors();
  begin_at(kind, getStartTokLoc().getPointer());
}

void Recorder::begin_at(StatementKind kind, const char* start) {
  if (start == start_) return;
  finish_statement();
  start_ = start;
  const char* const place = place_in_file(start_);
  const StringRef buffer = sources().getMemoryBuffer(buffer_at(start_))->getBuffer();
  const char* first = between(buffer.begin(), start_).rtrim(" \t").end();
  if (place == start_) first = std::max(first, recorded_);
  add_gap(place == start_ ? first : place);

  llvm::AsmLexer lexer(*target_.syntax);
  lexer.setBuffer(buffer, start_);
  const auto at_end = [&] { return lexer.is(AsmToken::EndOfStatement) || lexer.is(AsmToken::Eof); };
  const bool is_label = kind == StatementKind::kLabel;
  for (lexer.Lex(); !at_end() && !(is_label && tokens_.size() == 2); lexer.Lex()) {
    if (lexer.isNot(AsmToken::Comment)) tokens_.push_back(lexer.getTok());
  }
  const char* const body_end = tokens_.empty() ? start_ : tokens_.back().getEndLoc().getPointer();
  const char* end = at_end() ? lexer.getTok().getLoc().getPointer() : body_end;
  if (at_end() && end < buffer.end()) {
    end = *end == ';' ? end + 1 : std::min(std::find(end, buffer.end(), '\n') + 1, buffer.end());
  }
  Statement& statement = add(kind, place, between(first, end));
  statement.body = between(start_, body_end).str();
  statement.expanded = place != start_;
  if (!statement.expanded) recorded_ = end;
}

/// Whether the statement's bytes, were they run, would reach a place by a fixed distance.
bool Recorder::encodes_distance() const {
  std::uint64_t size = 1;
  for (auto rest = llvm::arrayRefFromStringRef(bytes_); !rest.empty() && size > 0;
       rest = rest.drop_front(size)) {
    llvm::MCInst encoded;
    const auto status = disassembler_->getInstruction(encoded, size, rest, 0, llvm::nulls());
    if (status != llvm::MCDisassembler::Fail && is_relative(encoded)) return true;
  }
  return false;
}

void Recorder::finish_statement() {
  if (tokens_.empty()) return;
  Statement& it = current();
  const std::string word = tokens_.front().getString().lower();
  const bool is_alias = tokens_.size() > 1 && tokens_[1].getString().equals_insensitive(".req");
  if (!it.rejected && (is_alias || word == ".unreq")) {
    it.kind = StatementKind::kDefinition;
    it.symbol = count_of(source_.symbols);
    source_.symbols.push_back({tokens_[is_alias ? 0 : 1].getString().str()});
  }
  const bool is_instruction = it.kind == StatementKind::kInstruction;
  const bool is_offset =
      it.symbol != kAbsent && std::ranges::any_of(it.references, &Reference::displaced);
  it.by_distance = it.by_distance || word == ".reloc" || encodes_distance() ||
                   ((is_instruction || is_offset) && names_place(tokens_, it.rejected));
  if (it.kind == StatementKind::kOpaque || it.kind == StatementKind::kUnwind ||
      (it.rejected && it.kind != StatementKind::kLocation)) {
    for (const AsmToken& token : tokens_) {
      if (token.is(AsmToken::Identifier)) names_.emplace_back(last(), token.getString());
    }
  }
  if ((is_instruction || it.rejected) && macros_.contains(word)) {
    if (is_instruction) it.reason = "only GNU as takes a macro's name in any letter case";
    it.kind = StatementKind::kTemplate;
    it.rejected = true;
    it.operations.clear();
  }
  tokens_.clear();
  bytes_.clear();
  values_ = 0;
}

void Recorder::pass_template(StringRef directive, StringRef argument) {
  record_errors();
  finish_statement();
  if (directive == ".macro") macros_.insert(argument.lower());
  if (directive == ".purgem") macros_.erase(argument.lower());
  template_ = getStartTokLoc().getPointer();
  static_cast<void>(buffer_at(template_));
  if (++template_count_ >= kMostStatements) add(StatementKind::kTemplate, recorded_, "");
  const bool closes = directive.starts_with(".end") || directive == ".exitm";
  if (closes && closed_buffers_ < sources().getNumBuffers()) ++closed_buffers_;
  if (closed_buffers_ == sources().getNumBuffers()) call_ = nullptr;
}

void Recorder::note(const llvm::SMDiagnostic& diagnostic) {
  // The notes go from the innermost call outwards.
  if (diagnostic.getMessage() == "while in macro instantiation") {
    call_ = diagnostic.getLoc().getPointer();
  } else if (diagnostic.getMessage().starts_with("unmatched .if")) {
    throw InputError("an .if has no .endif");
  } else if (diagnostic.getKind() == llvm::SourceMgr::DK_Error && getStartTokLoc().isValid()) {
    errors_.emplace_back(getStartTokLoc().getPointer(), diagnostic.getMessage().str());
  }
}

/// An error waits until its notes have said which call of a macro it is in.
void Recorder::record_errors() {
  for (const auto& [start, message] : std::exchange(errors_, {})) reject(start, message);
}

void Recorder::reject(const char* start, const std::string& message) {
  const bool unseen = start != start_;
  begin_at(StatementKind::kOpaque, start);
  Statement& it = current();
  if (std::exchange(it.rejected, true)) return;
  it.reason = message;
  it.operations.clear();
  const std::string word = tokens_.empty() ? "" : tokens_.front().getString().lower();
  if (word == ".include" || word == ".error" || word == ".err") {
    throw InputError("line " + std::to_string(it.line) + ": " + it.reason +
                     (word == ".include" ? "; name its folder with -I" : ""));
  }
  const bool is_condition =
      word.starts_with(".if") || word.starts_with(".else") || word == ".endif";
  if (start_ == template_ || (unseen && is_condition)) it.kind = StatementKind::kTemplate;
}

Source Recorder::take() && {
  record_errors();
  finish_statement();
  add_gap(sources().getMemoryBuffer(kFileBuffer)->getBufferEnd());
  static_cast<void>(buffer_at(recorded_));
  for (const auto& [statement, name] : names_) {
    if (const llvm::MCSymbol* symbol = getContext().lookupSymbol(name)) {
      Statement& it = source_.statements[statement];
      it.references.push_back({number_of(*symbol), it.by_distance});
    }
  }
  return std::move(source_);
}

bool Recorder::is_relative(const llvm::MCInst& instruction) const {
  const auto kinds = target_.instructions->get(instruction.getOpcode()).operands();
  for (unsigned k = 0; k < std::min<std::size_t>(kinds.size(), instruction.size()); ++k) {
    if (instruction.getOperand(k).isImm() &&
        (kinds[k].OperandType == llvm::MCOI::OPERAND_PCREL ||
         target_.instructions->getName(instruction.getOpcode()) == "AUIPC")) {
      return true;
    }
  }
  return false;
}

void Recorder::emitInstruction(const llvm::MCInst& instruction,
                               const llvm::MCSubtargetInfo& features) {
  for (const llvm::MCOperand& operand : instruction) {
    if (operand.isExpr()) refer_to(*operand.getExpr());
  }
  current().by_distance = current().by_distance || is_relative(instruction);
  if (current().kind == StatementKind::kInstruction) {
    current().operations.push_back(describe_(instruction, features));
  } else if (instruction.size() == 1 && instruction.begin()->isImm()) {
    emitInt32(instruction.begin()->getImm());  // RISC-V's .insn gives the encoding.
  }
  // The value of `ldr x0, =value` is emitted now, so that this statement refers to it.
  getTargetStreamer()->emitConstantPools();
}

void Recorder::emitLabel(llvm::MCSymbol* symbol, llvm::SMLoc place) {
  MCStreamer::emitLabel(symbol, place);
  if (tokens_.empty() || current().kind != StatementKind::kLabel || place.getPointer() != start_)
    return;
  current().symbol = number_of(*symbol);
  Symbol& defined = source_.symbols[current().symbol];
  defined.label = last();
  if (tokens_.front().is(AsmToken::Integer)) defined.name = tokens_.front().getString().str();
}

void Recorder::emitAssignment(llvm::MCSymbol* symbol, const llvm::MCExpr* value) {
  refer_to(*value);
  MCStreamer::emitAssignment(symbol, value);
  current().symbol = number_of(*symbol);
  if (llvm::isa<llvm::MCConstantExpr>(value)) current().kind = StatementKind::kDefinition;
}

void Recorder::emitBytes(StringRef bytes) {
  if (current().kind == StatementKind::kInstruction) return;
  if (++values_ > kMostValues)
    throw InputError("a directive is over the limit of 4 million values");
  current().kind = StatementKind::kData;
  if (bytes.find_first_not_of('\0') != StringRef::npos) current().has_number = true;
  if (getCurrentSectionOnly()->isText()) bytes_ += bytes;
}

void Recorder::emitValueImpl(const llvm::MCExpr* value, unsigned /*size*/, llvm::SMLoc /*place*/) {
  emitBytes("");
  refer_to(*value);
}

void Recorder::emitCodeAlignment(llvm::Align, const llvm::MCSubtargetInfo*, unsigned) {
  if (tokens_.empty() || current().kind != StatementKind::kOpaque) return;
  current().kind = StatementKind::kAlignment;
}

void Recorder::emitELFSize(llvm::MCSymbol* symbol, const llvm::MCExpr* /*value*/) {
  const Index number = number_of(*symbol);
  source_.symbols[number].size = last();
}

bool Recorder::emitSymbolAttribute(llvm::MCSymbol* symbol, llvm::MCSymbolAttr attribute) {
  const Index number = number_of(*symbol);
  Symbol& it = source_.symbols[number];
  if (attribute == llvm::MCSA_Global || attribute == llvm::MCSA_Weak) it.is_global = true;
  if (attribute == llvm::MCSA_ELF_TypeFunction || attribute == llvm::MCSA_ELF_TypeIndFunction) {
    it.is_function = true;
  }
  return true;
}

void Recorder::refer_to(const llvm::MCExpr& value) {
  displaced_ = is_displaced(value);
  visitUsedExpr(value);
}

void Recorder::visitUsedSymbol(const llvm::MCSymbol& symbol) {
  current().references.push_back({number_of(symbol), displaced_});
  if (symbol.isVariable()) visitUsedExpr(*symbol.getVariableValue(/*SetUsed=*/false));
}

}  // namespace supersched::assembly
