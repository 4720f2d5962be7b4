#include <string.h>
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_dxt.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_perlin.h>
#include <stb/stb_sprintf.h>

#include "digest.h"

enum { kSide = 24, kLarger = 31, kSmaller = 13 };

void run_graphics(void) {
  const unsigned char* picture = make_picture(kSide, kSide);
  static unsigned char out[kLarger * kLarger * 4];
  for (int filter = STBIR_FILTER_BOX; filter <= STBIR_FILTER_MITCHELL; ++filter) {
    for (int channels = 1; channels <= 4; ++channels) {
      const int side = (filter + channels) % 2 ? kLarger : kSmaller;
      stbir_resize_uint8_generic(picture, kSide, kSide, 0, out, side, side, 0, channels,
                                 channels == 4 ? 3 : -1, 0, STBIR_EDGE_CLAMP + filter % 4, filter,
                                 filter % 2, 0);
      digest("resize", out, (size_t)side * side * channels);
    }
  }
  for (int block = 0; block < kSide * kSide / 16; ++block) {
    stb_compress_dxt_block(out + 32 * block, picture + 64 * block, block % 2, block % 3);
    stb_compress_bc5_block(out + 32 * block + 16, picture + 64 * block);
  }
  digest("dxt", out, sizeof out);
  for (int i = 1; i <= 20; ++i) {
    const float x = 0.37f * i;
    char text[400];
    const int size =
        stbsp_sprintf(text, "%f %.12e %g %a %08x %+'12lld %-6s|", stb_perlin_noise3(x, 1.1f, x, 0, 0, 0),
                      stb_perlin_fbm_noise3(x, x, 0.2f, 2, 0.5f, 4) * 1e20,
                      stb_perlin_ridge_noise3(0.3f, x, x, 2, 0.5f, 1, 4), (double)x, i * 2654435761u,
                      i * -123456789012LL, "text");
    digest("perlin", text, size);
  }
}
