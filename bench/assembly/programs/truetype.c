#define STB_RECT_PACK_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_rect_pack.h>
#include <stb/stb_truetype.h>

#include "digest.h"

void run_truetype(const char* font) {
  int size, width, height;
  const unsigned char* bytes = read_whole(font, &size);
  stbtt_fontinfo info;
  stbtt_InitFont(&info, bytes, 0);
  const float scale = stbtt_ScaleForPixelHeight(&info, 20);
  for (const char* letter = "Ag&\xe9"; *letter; ++letter) {
    const int code = (unsigned char)*letter;
    const void* pixels = stbtt_GetCodepointBitmap(&info, scale, scale, code, &width, &height, 0, 0);
    digest("glyph", pixels, (size_t)width * height);
    pixels = stbtt_GetCodepointSDF(&info, scale, code, 2, 128, 30, &width, &height, 0, 0);
    digest("distances", pixels, (size_t)width * height);
    const int kerning = stbtt_GetCodepointKernAdvance(&info, code, 'V');
    digest("kerning", &kerning, sizeof kerning);
  }
  static unsigned char atlas[256 * 256];
  static stbtt_packedchar packed[64];
  stbtt_pack_context context;
  stbtt_PackBegin(&context, atlas, 256, 256, 0, 1, 0);
  stbtt_PackSetOversampling(&context, 3, 2);
  stbtt_PackFontRange(&context, bytes, 0, 14, 40, 64, packed);
  digest("atlas", atlas, sizeof atlas);
}
