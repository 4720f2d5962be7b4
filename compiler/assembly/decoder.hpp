// What LLVM knows of a CPU and its assembly, in plain data. LLVM is in a module of its own, which
// is loaded on first use, so that nothing else needs it or pays for starting it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/assembly/source.hpp"
#include "compiler/dependences.hpp"
#include "compiler/validator/validator.hpp"
#include "models/machine.hpp"

namespace supersched::assembly {

enum class Architecture : std::uint8_t { kAArch64, kRiscV };

struct Cpu {
  enum class Model : std::uint8_t { kInOrder, kOutOfOrder, kNone };

  std::string name;
  Architecture architecture;
  std::string triple;
  Model model;
  std::vector<std::string> features{};  ///< Those that the user adds or takes away, as in "+aes".
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  [[nodiscard]] virtual const Cpu& cpu() const = 0;
  [[nodiscard]] virtual bool has_feature(std::string_view name) const = 0;
  [[nodiscard]] virtual Register register_count() const = 0;

  /// An instruction that the CPU's model lacks has no class. Throws
  /// InputError if no assembler could read the text, or it expands past a limit.
  [[nodiscard]] virtual Source read(const Text& text) const = 0;
  /// The cycles that a dependence between these two takes.
  [[nodiscard]] virtual Cycle latency(const Operation& from, const Operation& to, Hazard hazard,
                                      Register reg) const = 0;

  /// The operation with each operand shifted in its register file, and its offset changed. It must
  /// not be rigid. A branch loses its target.
  [[nodiscard]] virtual Operation respelled(const Operation& operation, const OperandShifts& shifts,
                                            std::int64_t offset_change) const = 0;
  /// An operation that copies a whole register to another of its file.
  [[nodiscard]] virtual Operation copy(Register from, Register to) const = 0;

  [[nodiscard]] bool is_arm() const { return cpu().architecture == Architecture::kAArch64; }
  [[nodiscard]] Register stack_pointer() const { return is_arm() ? 31 : 2; }
  [[nodiscard]] Register frame_pointer() const { return is_arm() ? 29 : 8; }

  /// It has a class for every instruction of the CPU. A user's corrections may change it.
  Machine machine;
  Register flags = kNoRegister;  ///< RISC-V has none.
};

/// What the module exports.
struct LlvmModule {
  std::vector<Cpu> (*cpus)();
  /// Throws InputError if an extension, such as "crypto" or "nosimd", is unknown.
  std::unique_ptr<Decoder> (*open)(Cpu cpu, std::span<const std::string> extensions);
  decltype(&validator::validate) validate;
};

/// What libNAME.so exports as NAME_module. Throws InputError, which says that `purpose` needs it.
const void* load_module(const std::string& name, std::string_view purpose);

/// Throws InputError if the module is not built.
const LlvmModule& llvm_module();

/// The name may have extensions, as in "cortex-a510+crypto". Throws InputError, listing the
/// choices, unless LLVM models the CPU as in order.
std::unique_ptr<Decoder> open_decoder(std::string_view cpu);

}  // namespace supersched::assembly
