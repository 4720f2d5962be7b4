#include "compiler/rearrange/arrangement.hpp"

#include <algorithm>

namespace supersched::assembly {

RegionModel::RegionModel(const RegionCode& of, RegisterMask spare, const Block& block)
    : code(of),
      webs(of, spare),
      graph(of, webs, of.dependences(of.is_loop ? kMostStages : 1)),
      problem(make_problem(block, of.decoder->machine)) {}

int Arrangement::stages() const {
  return 1 + stage_of(static_cast<Index>(std::ranges::max_element(places) - places.begin()));
}

Arrangement Arrangement::unrolled(int times) const {
  Arrangement result = *this;
  result.copies = times;
  result.shifts.clear();
  for (const std::uint8_t shift : shifts) result.shifts.insert(result.shifts.end(), times, shift);
  return result;
}

}  // namespace supersched::assembly
