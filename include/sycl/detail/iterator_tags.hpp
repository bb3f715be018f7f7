// Iterator tags and std::reverse_iterator. With libstdc++, <iterator> would add the whole of
// <streambuf> and the locale classes to every program's compile time.
#pragma once

#include <cstddef>

#ifdef __GLIBCXX__
#include <bits/stl_iterator.h>
#else
#include <iterator>
#endif
