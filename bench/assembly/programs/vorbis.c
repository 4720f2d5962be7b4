#include <stb/stb_vorbis.h>

#include "digest.h"

void run_vorbis(const char* sound) {
  int size, channels, rate;
  short* samples;
  const unsigned char* bytes = read_whole(sound, &size);
  const int count = stb_vorbis_decode_memory(bytes, size, &channels, &rate, &samples);
  digest("vorbis", samples, sizeof *samples * count * channels);
}
