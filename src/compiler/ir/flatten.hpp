#pragma once

namespace falx::compiler {

struct device_code;

/// Inlines and simplifies, in the same way at every -O, so that dead code vanishes and calls of
/// functions passed by name become direct. Only recursive calls stay.
void flatten(device_code& code);

} // namespace falx::compiler
