#include "compiler/memory_order.hpp"

#include <map>

#include <boost/dynamic_bitset.hpp>

namespace supersched {
namespace {

/// An unknown value plus a constant. Arithmetic wraps, as the machine's does.
struct Address {
  Index unknown = -1;
  std::uint64_t constant = 0;
};

/// Follows the integer registers as sums of multiples of the values that it cannot see into.
class AddressArithmetic {
 public:
  AddressArithmetic() { forget(); }

  Address evaluate(const LinearSum& sum) {
    Address result{registers_.at(sum.terms[0].reg)};
    result.constant += sum.constant;
    const auto [reg, factor] = sum.terms[1];
    if (reg == kNoRegister) return result;
    result.constant += factor * registers_.at(reg).constant;
    Multiples multiples = sums_[result.unknown];
    for (const auto& [value, times] : sums_[registers_.at(reg).unknown]) {
      if ((multiples[value] += factor * times) == 0) multiples.erase(value);
    }
    if (multiples.size() > kMostTerms) return fresh();
    const auto [entry, is_new] = numbers_.emplace(multiples, count_of(sums_));
    if (is_new) sums_.push_back(std::move(multiples));
    result.unknown = entry->second;
    return result;
  }

  void run(const Operation& it) {
    const Register summed = it.encoding.summed;
    const Address sum = summed == kNoRegister ? Address{} : evaluate(it.encoding.sum);
    for (const Register reg : it.defs) {
      if (reg < kFileSize) registers_.at(reg) = reg == summed ? sum : fresh();
    }
    if (it.is_fixed) forget();  // The validator starts afresh there.
  }

 private:
  using Multiples = std::map<Index, std::uint64_t>;
  /// A longer sum is arithmetic, and no address.
  static constexpr std::size_t kMostTerms = 6;

  void forget() {
    std::ranges::generate(registers_, [&] { return fresh(); });
  }

  Address fresh() {
    sums_.push_back({{count_of(sums_), 1}});
    numbers_.emplace(sums_.back(), count_of(sums_) - 1);
    return {count_of(sums_) - 1};
  }

  std::vector<Multiples> sums_;
  std::map<Multiples, Index> numbers_;
  std::array<Address, kFileSize> registers_{};
};

struct TimedAccess {
  Index operation;
  int trip;
  const MemoryReference* memory;
  Address address;
};

bool are_apart(const TimedAccess& first, const TimedAccess& second) {
  const MemoryReference& a = *first.memory;
  const MemoryReference& b = *second.memory;
  if ((a.is_private && !b.by_stack) || (b.is_private && !a.by_stack)) return true;
  if (a.arguments != 0 && b.arguments != 0 && (a.arguments & b.arguments) == 0 &&
      (a.is_exclusive || b.is_exclusive)) {
    return true;
  }
  if (a.size == 0 || b.size == 0 || first.address.unknown < 0 ||
      first.address.unknown != second.address.unknown) {
    return false;
  }
  // What is apart in the low 32 bits is apart for pointers of either width.
  const auto ahead = static_cast<std::int32_t>(second.address.constant - first.address.constant);
  return ahead >= a.size || ahead <= -b.size;
}

bool keep_order(const TimedAccess& a, const TimedAccess& b) {
  if (a.memory->is_volatile && b.memory->is_volatile) return true;
  return (a.memory->writes || b.memory->writes) && !are_apart(a, b);
}

}  // namespace

std::vector<Dependence> memory_order(std::span<const Operation> code, int trips) {
  const auto is_ordered = [](const Operation& it) {
    return it.accesses_memory() && it.memory.alias != kConstantMemory;
  };
  if (std::ranges::count_if(code, is_ordered) * trips < 2) return {};
  AddressArithmetic arithmetic;
  std::vector<TimedAccess> accesses;
  for (int trip = 0; trip < trips; ++trip) {
    for (Index i = 0; i < count_of(code); ++i) {
      const MemoryReference& memory = code[i].memory;
      if (is_ordered(code[i])) {
        accesses.push_back(
            {i, trip, &memory, memory.address ? arithmetic.evaluate(*memory.address) : Address{}});
      }
      arithmetic.run(code[i]);
    }
  }
  std::vector<Dependence> found;
  std::vector<boost::dynamic_bitset<>> ancestors(accesses.size(),
                                                 boost::dynamic_bitset<>(accesses.size()));
  for (std::size_t to = 0; to < accesses.size(); ++to) {
    for (std::size_t from = to; from-- > 0;) {
      const TimedAccess& a = accesses[from];
      const TimedAccess& b = accesses[to];
      if (ancestors[to][from] || !keep_order(a, b)) continue;
      (ancestors[to] |= ancestors[from]).set(from);
      const Hazard after_write = b.memory->reads ? Hazard::kTrue : Hazard::kOutput;
      // Least is known in the first trip, so what is apart from there on always is.
      if (a.trip > 0) continue;
      found.push_back({a.operation, b.operation, a.memory->writes ? after_write : Hazard::kAnti,
                       kNoRegister, b.trip - a.trip});
    }
  }
  return found;
}

}  // namespace supersched
