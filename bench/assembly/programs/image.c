#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "digest.h"

enum { kWidth = 45, kHeight = 37 };

static unsigned char encoded[1 << 18];
static int encoded_size;

static void append(void* context, void* bytes, int size) {
  (void)context;
  memcpy(encoded + encoded_size, bytes, size);
  encoded_size += size;
}

static void decode(const char* format) {
  int width, height, channels;
  digest(format, encoded, encoded_size);
  for (int wanted = 1; wanted <= 4; ++wanted) {
    void* pixels = stbi_load_from_memory(encoded, encoded_size, &width, &height, &channels, wanted);
    digest("8-bit", pixels, (size_t)width * height * wanted);
    free(pixels);
  }
  digest("16-bit", stbi_load_16_from_memory(encoded, encoded_size, &width, &height, &channels, 3),
         kWidth * kHeight * 6);
  encoded_size = 0;
}

void run_image(void) {
  const unsigned char* picture = make_picture(kWidth, kHeight);
  for (int channels = 1; channels <= 4; ++channels) {
    stbi_set_flip_vertically_on_load(channels == 2);
    stbi_write_png_to_func(append, 0, kWidth, kHeight, channels, picture, 0);
    decode("png");
    stbi_write_jpg_to_func(append, 0, kWidth, kHeight, channels, picture, 55 + 10 * channels);
    decode("jpg");
    stbi_write_bmp_to_func(append, 0, kWidth, kHeight, channels, picture);
    decode("bmp");
    stbi_write_tga_to_func(append, 0, kWidth, kHeight, channels, picture);
    decode("tga");
  }
  static float radiance[kWidth * kHeight * 3];
  for (int i = 0; i < kWidth * kHeight * 3; ++i) radiance[i] = picture[i] / 64.0f;
  stbi_write_hdr_to_func(append, 0, kWidth, kHeight, 3, radiance);
  decode("hdr");
}
