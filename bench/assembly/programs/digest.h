/* Each program runs one library on fixed input, and prints a digest of all that it computes. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void digest(const char* what, const void* bytes, size_t size);
unsigned char* read_whole(const char* path, int* size);
/* An RGBA picture with gradients, edges and noise. */
unsigned char* make_picture(int width, int height);

void run_image(void);
void run_graphics(void);
void run_truetype(const char* font);
void run_vorbis(const char* sound);
void run_exceptions(void);

#ifdef __cplusplus
}
#endif
