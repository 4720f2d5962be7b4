// A real library, and a workload for its profile.
#define STB_PERLIN_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#include <string.h>

#include "stb_dxt.h"
#include "stb_perlin.h"

int main(void) {
  unsigned char pixels[64], compressed[16];
  for (int tile = 0; tile < 37; ++tile) {
    for (int i = 0; i < 64; ++i) {
      pixels[i] = (unsigned char)(128 + 60 * stb_perlin_fbm_noise3(i / 9.f, tile / 5.f, 0, 2, .5f, 3));
    }
    stb_compress_dxt_block(compressed, pixels, 1, STB_DXT_HIGHQUAL);
  }
  return 0;
}
