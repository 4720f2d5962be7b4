#include "compiler/assembly/calling_convention.hpp"

#include <algorithm>

namespace supersched::assembly {
namespace {

constexpr RegisterMask integers(Register first, Register last) {
  return (mask_of(last) - mask_of(first)) | mask_of(last);
}
constexpr RegisterMask floats(Register first, Register last) {
  return integers(first, last) << kFileSize;
}

constexpr CallingConvention kAArch64Convention{
    .unread_by_callee = integers(9, 17) | floats(16, 31),
    .unread_by_caller = integers(2, 17) | floats(4, 7) | floats(16, 31),
    .callee_saved = integers(19, 31) | floats(8, 15),
    .never_free = mask_of(29) | mask_of(31),
    .first_argument = 0,
    .link = 30};

constexpr CallingConvention kRiscVConvention{
    .unread_by_callee = integers(5, 6) | integers(28, 31) | floats(0, 7) | floats(28, 31),
    .unread_by_caller = integers(5, 7) | integers(12, 17) | integers(28, 31) | floats(0, 7) |
                        floats(12, 17) | floats(28, 31),
    .callee_saved =
        integers(1, 4) | integers(8, 9) | integers(18, 27) | floats(8, 9) | floats(18, 27),
    .never_free = mask_of(0) | integers(2, 4) | mask_of(8),
    .first_argument = 10,
    .link = 1};

}  // namespace

const CallingConvention& convention_of(const Decoder& decoder) {
  return decoder.is_arm() ? kAArch64Convention : kRiscVConvention;
}

bool reaches_standard_function(const Listing& listing, const FunctionRange& from,
                               const Statement& statement) {
  if (!listing.promises_of(from).standard_abi || statement.operations.size() != 1 ||
      statement.barrier != Barrier::kNone) {
    return false;
  }
  const Operation& it = statement.operations.front();
  const Register link = convention_of(*listing.decoder).link;
  const bool links = std::ranges::count(it.defs, link) > 0;
  if (statement.references.empty()) return it.is_call() && links;
  if (statement.references.size() > 1 || statement.references[0].displaced) return false;
  if (it.is_call() ? !links && it.mnemonic() != "tail" : !it.transfers_control()) return false;
  // The helpers of compilers, sanitizers and profilers have conventions of their own.
  const Symbol& callee = listing.symbols[statement.references[0].symbol];
  if (callee.name.starts_with("__") || callee.name.ends_with("mcount") || callee.is_special) {
    return false;
  }
  return callee.label == kAbsent || ((callee.is_function || callee.is_global) &&
                                     listing.promises.of(callee.name).standard_abi);
}

bool returns_by_convention(const Listing& listing, const FunctionRange& range) {
  const auto statements = std::span(listing.statements).first(range.end).subspan(range.first);
  return listing.promises_of(range).standard_abi && listing.is_declared(range) &&
         std::ranges::none_of(statements, [&](const Statement& it) {
           return it.symbol != kAbsent &&
                  (listing.uses[it.symbol].called ||
                   (it.kind == StatementKind::kLabel && listing.symbols[it.symbol].is_special));
         });
}

}  // namespace supersched::assembly
