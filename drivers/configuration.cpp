#include "drivers/configuration.hpp"

namespace plait::drivers::configuration {

const std::string_view version = PLAIT_VERSION;
const std::string_view c_compiler = PLAIT_C_COMPILER;
const std::string_view linker_flag = PLAIT_LINKER_FLAG;

}  // namespace plait::drivers::configuration
