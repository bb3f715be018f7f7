// The end of the process: after every destructor of the program's and of the libraries that use
// SYCL, the runtime runs the registered steps and then lets go of its devices and default contexts.
#pragma once

namespace falx::runtime {

/// Steps run in the reverse order of their registration.
void at_shutdown(void (*step)());

} // namespace falx::runtime
