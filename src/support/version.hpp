#pragma once

namespace falx {

/// Falx's release, as "major.minor.patch".
const char* version();

} // namespace falx
