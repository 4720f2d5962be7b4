// What LLVM knows of a CPU and its instructions, in plain data. LLVM is in a module of its own,
// which is loaded on first use, so that nothing else needs it or pays for starting it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/regions/liveness.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched::assembly {

enum class Architecture : std::uint8_t { kAArch64, kRiscV };

enum class Flow : std::uint8_t { kNext, kConditional, kJump, kIndirect, kCall };

inline constexpr Index kNoClass = -1;

/// One machine instruction. A register is listed as its parts, and a constant one not at all.
struct Operation {
  struct Write {
    Register reg;
    Cycle latency;
    unsigned source;  ///< For Decoder::forwarding().
  };
  struct Read {
    Register reg;
    unsigned operand;  ///< Likewise.
  };

  std::vector<Write> writes{};
  std::vector<Read> reads{};
  Index machine_class = kNoClass;  ///< Indexes the machine's classes, if the CPU's model has it.
  unsigned llvm_class = 0;
  Cycle latency = 0;
  Cycle first_write = 0;
  Flow flow = Flow::kNext;
  bool loads = false;
  bool stores = false;
  bool has_side_effects = false;
  bool integer_only = true;     ///< It names no floating-point, vector or predicate register.
  bool numeric_offset = false;  ///< It reaches a place by a fixed distance from itself.
  std::string target{};         ///< A branch's symbol.
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  [[nodiscard]] virtual Architecture architecture() const = 0;
  /// It has a class for every instruction of the CPU.
  [[nodiscard]] virtual const Machine& machine() const = 0;
  [[nodiscard]] virtual Register register_count() const = 0;
  /// Of a register with one part, by LLVM's name for it.
  [[nodiscard]] virtual Register register_named(std::string_view name) const = 0;
  /// For each instruction statement, what it expands to; nothing if LLVM rejects it.
  [[nodiscard]] virtual std::vector<std::vector<Operation>> decode(
      std::span<const std::string_view> statements) const = 0;
  /// How many of the statements are instructions of the other architecture.
  [[nodiscard]] virtual Index count_foreign(std::span<const std::string_view> statements) const = 0;
  /// How many cycles before its write is due an operand can be read.
  [[nodiscard]] virtual Cycle forwarding(const Operation& reader, const Operation::Read& read,
                                         const Operation::Write& write) const = 0;
};

struct CpuName {
  enum class Model : std::uint8_t { kInOrder, kOutOfOrder, kNone };

  std::string name;
  Architecture architecture;
  Model model;
};

/// What the module exports, under the name kModuleSymbol.
struct LlvmModule {
  std::vector<CpuName> (*cpus)();
  std::unique_ptr<Decoder> (*open)(const CpuName& cpu);
};
inline constexpr auto kModuleSymbol = "supersched_llvm_module";

/// Throws InputError, listing the choices, unless LLVM models the CPU as in order; also if the
/// module is not built.
std::unique_ptr<Decoder> open_decoder(std::string_view cpu);

}  // namespace supersched::assembly
