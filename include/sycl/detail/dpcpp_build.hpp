// Code written for DPC++ often uses these headers without including them. They would double the
// time that a small file takes to compile, so only a build that passes -fsycl gets them.
#pragma once

#ifdef __FALX_DPCPP_BUILD__
#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <unordered_map>
#endif
