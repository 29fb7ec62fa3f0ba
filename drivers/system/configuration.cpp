#include "drivers/system/configuration.hpp"

namespace plait::drivers::configuration {

const std::string_view version = PLAIT_VERSION;
const std::string_view linker = PLAIT_LINKER;

}  // namespace plait::drivers::configuration
