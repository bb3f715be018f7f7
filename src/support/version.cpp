#include "support/version.hpp"

namespace falx {

const char* version() { return FALX_VERSION; }

} // namespace falx
