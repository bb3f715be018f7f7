// Sees to it that launches which a stream holds back reach their device, though the program never
// calls again. Its thread runs only while some stream holds any.
#pragma once

namespace falx::runtime {

class stream;

namespace courier {

/// For the stream's first held launch, and its end.
void add(stream& holder);
void remove(stream& holder);

/// A stream has begun to hold launches. False, and it must send them itself, if the process is
/// ending or has no thread to spare.
bool call();

/// Sends what every stream holds.
void send_all();

} // namespace courier
} // namespace falx::runtime
