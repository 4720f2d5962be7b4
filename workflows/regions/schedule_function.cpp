#include "workflows/regions/schedule_function.hpp"

#include "compiler/regions/scheduled_code.hpp"

namespace supersched {

Function schedule_function(FormedFunction formed, const RegionScheduler& scheduler) {
  for (std::size_t k = 0; k < formed.regions.size(); ++k) {
    apply_schedule(formed.regions[k], scheduler(formed.blocks[k]));
  }
  write_back(formed.regions, formed.function);
  return std::move(formed.function);
}

}  // namespace supersched
