// The parts of <cstring>, <cstdio> and <cstdlib> that kernels reach through the standard library.
#include <cstddef>

extern "C" {

int printf(const char *format, ...);

int puts(const char *text) { return printf("%s\n", text); }
int putchar(int letter) { return printf("%c", letter); }

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }

int memcmp(const void *left, const void *right, std::size_t size) {
  const auto *a = static_cast<const unsigned char *>(left), *b = static_cast<const unsigned char *>(right);
  for (std::size_t i = 0; i < size; ++i)
    if (a[i] != b[i])
      return a[i] - b[i];
  return 0;
}

void *memchr(const void *memory, int wanted, std::size_t size) {
  const auto *bytes = static_cast<const unsigned char *>(memory);
  for (std::size_t i = 0; i < size; ++i)
    if (bytes[i] == static_cast<unsigned char>(wanted))
      return const_cast<unsigned char *>(bytes + i);
  return nullptr;
}

std::size_t strlen(const char *text) {
  std::size_t length = 0;
  while (text[length] != '\0')
    ++length;
  return length;
}

int strncmp(const char *left, const char *right, std::size_t limit) {
  for (std::size_t i = 0; i < limit; ++i)
    if (left[i] != right[i] || left[i] == '\0')
      return static_cast<unsigned char>(left[i]) - static_cast<unsigned char>(right[i]);
  return 0;
}

int strcmp(const char *left, const char *right) { return strncmp(left, right, ~std::size_t(0)); }

} // extern "C"
