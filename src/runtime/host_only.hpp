// Included ahead of every file that uses the public headers but is built without the plugin, which
// would fold this call.
#pragma once

extern "C" [[gnu::const]] inline bool __falx_is_device() noexcept { return false; }
