#include <stdio.h>
#include <stdlib.h>

#include "digest.h"

void digest(const char* what, const void* bytes, size_t size) {
  unsigned long long hash = 14695981039346656037ULL;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const unsigned char*)bytes)[i]) * 1099511628211;
  printf("%s %zu %016llx\n", what, size, hash);
}

unsigned char* read_whole(const char* path, int* size) {
  enum { kMost = 1 << 20 };
  FILE* file = fopen(path, "rb");
  if (!file) exit(2);
  unsigned char* bytes = malloc(kMost);
  *size = (int)fread(bytes, 1, kMost, file);
  fclose(file);
  return bytes;
}

unsigned char* make_picture(int width, int height) {
  unsigned char* pixels = malloc((size_t)width * height * 4);
  unsigned noise = 1;
  for (int i = 0; i < width * height * 4; ++i) {
    const int x = i / 4 % width, y = i / 4 / width;
    noise = noise * 1664525 + 1013904223;
    pixels[i] = (unsigned char)(x * (i % 4 + 1) + 2 * y + ((x / 8 + y / 8) % 2) * 90 +
                                (y > height / 2 ? noise >> 27 : 0));
  }
  return pixels;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
#ifdef RUN_IMAGE
  run_image();
#endif
#ifdef RUN_GRAPHICS
  run_graphics();
#endif
#ifdef RUN_TRUETYPE
  run_truetype(argv[1]);
#endif
#ifdef RUN_VORBIS
  run_vorbis(argv[2]);
#endif
#ifdef RUN_EXCEPTIONS
  run_exceptions();
#endif
  return 0;
}
