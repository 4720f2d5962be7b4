// The streamer that turns what LLVM's parser emits into statements.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCAsmMacro.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/assembly/llvm/reader.hpp"

namespace supersched::assembly {

/// The parser has one buffer for the file, and one for each call of a macro, each repeat and each
/// included file. A statement's text is taken from its buffer, so a macro's arguments are filled
/// in.
class Recorder final : public llvm::MCStreamer {
 public:
  Recorder(llvm::MCContext& context, const LlvmTarget& target, std::span<const Index> origins,
           const Describe& describe);

  /// Starts the statement that the parser is at. What is emitted from now on belongs to it.
  void begin(StatementKind kind);
  /// The parser is at a directive that only shapes the expansion, and so is no statement.
  void pass_template(llvm::StringRef directive, llvm::StringRef argument);
  void note(const llvm::SMDiagnostic& diagnostic);
  [[nodiscard]] Source take() &&;

  /// Must make the parser report the calls of macros that it is inside.
  std::function<void()> report_calls;

  void emitInstruction(const llvm::MCInst& instruction,
                       const llvm::MCSubtargetInfo& features) override;
  void emitLabel(llvm::MCSymbol* symbol, llvm::SMLoc place) override;
  void emitAssignment(llvm::MCSymbol* symbol, const llvm::MCExpr* value) override;
  void emitBytes(llvm::StringRef bytes) override;
  void emitValueImpl(const llvm::MCExpr* value, unsigned size, llvm::SMLoc place) override;
  void emitULEB128Value(const llvm::MCExpr* value) override { emitValueImpl(value, 0, {}); }
  void emitSLEB128Value(const llvm::MCExpr* value) override { emitValueImpl(value, 0, {}); }
  void emitCodeAlignment(llvm::Align, const llvm::MCSubtargetInfo*, unsigned) override;
  void emitELFSize(llvm::MCSymbol* symbol, const llvm::MCExpr* value) override;
  bool emitSymbolAttribute(llvm::MCSymbol* symbol, llvm::MCSymbolAttr attribute) override;
  void emitCommonSymbol(llvm::MCSymbol*, uint64_t, llvm::Align) override {}
  void emitZerofill(llvm::MCSection*, llvm::MCSymbol*, uint64_t, llvm::Align,
                    llvm::SMLoc) override {}
  void visitUsedSymbol(const llvm::MCSymbol& symbol) override;

 private:
  [[nodiscard]] Statement& current() { return source_.statements.back(); }
  [[nodiscard]] Index last() const { return count_of(source_.statements) - 1; }
  [[nodiscard]] const llvm::SourceMgr& sources() const;
  [[nodiscard]] Index number_of(const llvm::MCSymbol& symbol);
  [[nodiscard]] unsigned buffer_at(const char* place);
  [[nodiscard]] const char* place_in_file(const char* place);
  [[nodiscard]] bool is_relative(const llvm::MCInst& instruction) const;
  [[nodiscard]] bool encodes_distance() const;
  Statement& add(StatementKind kind, const char* place, llvm::StringRef text);
  void add_gap(const char* end);
  void refer_to(const llvm::MCExpr& value);
  void begin_at(StatementKind kind, const char* start);
  void record_errors();
  void reject(const char* start, const std::string& message);
  void finish_statement();

  const LlvmTarget& target_;
  std::span<const Index> origins_;
  const Describe& describe_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
  Source source_;
  llvm::DenseMap<const llvm::MCSymbol*, Index> symbols_;
  std::map<llvm::MCSectionSubPair, Index> sections_;
  std::map<const char*, unsigned> buffers_;  // They are keyed by where they start.
  /// The names in directives and in what LLVM rejects, any of which may prove to be a label.
  std::vector<std::pair<Index, llvm::StringRef>> names_;
  std::vector<llvm::AsmToken> tokens_;  // They are the current statement's, as are the next two.
  std::string bytes_;
  Index values_ = 0;
  std::vector<std::pair<const char*, std::string>> errors_;  // Each has its statement's start.
  llvm::StringSet<> macros_;                                 // Their names are in lower case.
  const char* start_ = nullptr;                              // The current statement starts here.
  const char* recorded_;            // The file's text before this is in statements.
  const char* call_ = nullptr;      // The outermost call of a macro is here, or null if unknown.
  const char* template_ = nullptr;  // The last directive that was no statement is here.
  Index template_count_ = 0;
  unsigned closed_buffers_ = 1;  // All the others are expansions that the parser is inside.
  bool displaced_ = false;       // A number is added to the symbols that are being visited.
};

}  // namespace supersched::assembly
