#pragma once

inline int side() { return 2; }
