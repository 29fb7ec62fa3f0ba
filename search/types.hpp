#pragma once

#include "encoder/types.hpp"

namespace plait::search {

// The search works on the encoder's problem, and speaks in its terms.
using namespace encoder;

}  // namespace plait::search
