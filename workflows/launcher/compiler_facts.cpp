#include "workflows/launcher/compiler_facts.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fcntl.h>

#include "compiler/assembly/spelling.hpp"
#include "compiler/assembly/word_tests.hpp"
#include "models/input_error.hpp"
#include "workflows/launcher/function_dumps.hpp"

namespace supersched::assembly {
namespace {

namespace fs = std::filesystem;

/// From this release on, clang can write its IR into a folder.
constexpr int kFirstClangWithDumps = 18;

int number_at(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// Clang takes as long to start as to compile a small file. So it is known by its name, and by the
/// folder of its own headers beside it. This gives 0 for any other program.
int installed_clang_release(const std::string& program) {
  std::error_code missing;
  const fs::path path = fs::canonical(path_of(program), missing);
  int release = 0;
  if (path.filename().string().find("clang") == std::string::npos) return release;
  for (const auto& entry : fs::directory_iterator(path.parent_path() / "../lib/clang", missing)) {
    const int own = number_at(entry.path().filename().native());
    if (release != 0 && own != release) return 0;
    release = own;
  }
  return release;
}

/// It takes any `register ... asm` for one, though most are local.
bool has_register_variable(std::string_view source) {
  for (std::size_t k = 0; (k = source.find("register", k)) < source.size(); ++k) {
    const std::string_view declaration = source.substr(k, source.find_first_of(";{=", k) - k);
    const bool is_word = std::isspace(source[k + std::size("register") - 1]) != 0;
    if (is_word && declaration.find("asm") < declaration.size()) return true;
  }
  return false;
}

/// GCC lets a caller in the same file keep values in the registers that a function does not write.
void reserve_unwritten(Listing& listing) {
  std::set<std::string_view> called;
  for (const Statement& it : listing.statements) {
    if (!it.has_code() && it.symbol == kAbsent) continue;
    for (const Reference& each : it.references) called.insert(listing.symbols[each.symbol].name);
  }
  for (const FunctionRange& range : listing.functions) {
    const auto own = listing.promises.functions.find(range.names.front());
    if (own == listing.promises.functions.end() || !called.contains(own->first)) continue;
    RegisterMask written = 0;
    for (Index k = range.first; k < range.end; ++k) {
      for (const Operation& it : listing.statements[k].operations) {
        for (const Register reg : it.defs) written |= mask_of(reg);
      }
    }
    own->second.reserved |= ~written;
  }
}

}  // namespace

CompilerFacts::CompilerFacts(const CompilerCall& call, const std::string& source, fs::path folder)
    : call_(call),
      folder_(std::move(folder)),
      clang_release_(installed_clang_release(call.options.front())) {
  if (is_clang()) return;
  const File text = File::temporary("the preprocessor's output");
  const File messages("/dev/null", O_WRONLY);  // The real run repeats them.
  run_process(joined({call.options, {"-E", "-dD", "-w"}, call.language, {source}}),
              {nullptr, &text, &messages});
  preprocessed_ = contents_of(text);
  constexpr std::string_view kMajor = "#define __clang_major__ ";
  if (const std::size_t place = preprocessed_.find(kMajor); place != std::string::npos) {
    clang_release_ = number_at(std::string_view(preprocessed_).substr(place + kMajor.size()));
  }
}

bool CompilerFacts::has_flag(std::string_view part) const {
  return std::ranges::any_of(call_.options, [&](const std::string& it) {
    return it.starts_with('-') && it.find(part) < it.size();
  });
}

RegisterMask CompilerFacts::reserved_registers(Architecture architecture) const {
  RegisterMask reserved = 0;
  for (const std::string& option : call_.options) {
    if (!option.starts_with("-ffixed-") && !option.starts_with("-fcall-saved-")) continue;
    const Register reg = register_named(option.substr(option.rfind('-') + 1), architecture);
    if (reg == kNoRegister) throw InputError("the register of " + option + " is not known");
    reserved |= mask_of(reg);
  }
  return reserved;
}

Words CompilerFacts::options() const {
  if (!is_clang()) return {"-fdump-tree-optimized=" + (folder_ / "functions").string()};
  if (clang_release_ < kFirstClangWithDumps) return {};
  return {"-mllvm", "-print-after=cg-profile", "-mllvm", "-ir-dump-directory=" + folder_.string()};
}

void CompilerFacts::add_promises(Listing& listing) const {
  constexpr int kWide = 64;
  constexpr RegisterMask kUpperIntegers = 0xffff'0000;
  std::string dump;
  for (const auto& entry : fs::directory_iterator(folder_))
    dump += contents_of(File(entry.path(), O_RDONLY));
  const std::string& seen = is_clang() ? dump : preprocessed_;
  const Cpu& cpu = listing.decoder->cpu();
  const bool is_arm = listing.decoder->is_arm();
  const ArgumentRules rules{
      cpu.triple.starts_with("riscv32") ? kWide / 2 : kWide,
      is_arm ? !has_flag("-soft")
             : holds_any(seen, {R"(!"lp64d")", R"(!"ilp32d")", "#define __riscv_float_abi_double"}),
      is_arm};
  const bool is_embedded =
      holds_any(seen, {R"(!"lp64e")", R"(!"ilp32e")", "#define __riscv_abi_rve"});
  validator::Promises& promises = listing.promises;
  promises.functions = is_clang() ? promises_in_ir(dump, rules) : promises_in_gimple(dump, rules);
  const bool is_standard = !has_flag("ipra") && !has_flag("reserve-") &&
                           !has_flag("-fcall-used-") && !has_flag("zero-call-used-regs") &&
                           (is_clang() || (!has_register_variable(preprocessed_) &&
                                           !holds_any(seen, {"zero_call_used_regs"})));
  // The user's own promises hold as well.
  const validator::FunctionPromises& given = promises.by_default;
  promises.by_default.reserved =
      reserved_registers(cpu.architecture) | (is_embedded ? kUpperIntegers : 0);
  for (auto& [name, own] : promises.functions) {
    own.no_volatile = given.no_volatile || (own.no_volatile && !has_flag("-fnon-call-exceptions"));
    own.standard_abi = given.standard_abi || (own.standard_abi && is_standard);
    own.exclusive |= given.exclusive;
    own.reserved = given.reserved;
  }
  if (!is_clang() && !has_flag("-fno-ipa-ra")) reserve_unwritten(listing);
}

}  // namespace supersched::assembly
