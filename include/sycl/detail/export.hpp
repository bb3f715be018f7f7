#pragma once

/// Marks what the runtime library defines for programs to call.
#define FALX_API __attribute__((visibility("default")))
