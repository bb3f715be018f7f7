// The parts of <cstring> that the C++ library's algorithms and string_view call.
#include <cstddef>

using byte = unsigned char;

extern "C" {

int memcmp(const void* left, const void* right, std::size_t size) {
  for (std::size_t index = 0; index < size; ++index)
    if (const int order =
            static_cast<const byte*>(left)[index] - static_cast<const byte*>(right)[index])
      return order;
  return 0;
}

int bcmp(const void* left, const void* right, std::size_t size) {
  return memcmp(left, right, size);
}

const void* memchr(const void* start, int wanted, std::size_t size) {
  for (const auto* at = static_cast<const byte*>(start); size != 0; --size, ++at)
    if (*at == static_cast<byte>(wanted)) return at;
  return nullptr;
}

std::size_t strlen(const char* text) {
  std::size_t length = 0;
  while (text[length]) ++length;
  return length;
}

int strncmp(const char* left, const char* right, std::size_t limit) {
  for (; limit != 0; --limit, ++left, ++right)
    if (*left != *right || !*left) return static_cast<byte>(*left) - static_cast<byte>(*right);
  return 0;
}

int strcmp(const char* left, const char* right) { return strncmp(left, right, ~std::size_t{0}); }

} // extern "C"
