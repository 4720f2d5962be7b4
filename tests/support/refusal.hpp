#pragma once

#include <string>

#include "models/input_error.hpp"

namespace supersched::testing {

/// The message of the InputError that `act` throws; "accepted" if it throws none.
template <class Act>
std::string refusal_of(Act act) {
  try {
    act();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace supersched::testing
