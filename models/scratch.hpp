#pragma once

#include <boost/container/small_vector.hpp>

namespace supersched {

/// A temporary with an entry for each instruction or cycle. Most blocks are solved in a few
/// microseconds, of which allocation is a good part, so theirs stay on the stack.
template <class T>
using Scratch = boost::container::small_vector<T, 96>;

}  // namespace supersched
