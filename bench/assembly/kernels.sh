#!/bin/bash
# usage: kernels.sh SOURCES [options of validate.py]
# Measures optimize on the kernels of libjpeg-turbo and libsodium. SOURCES is a folder in which
# `apt-get source libjpeg-turbo libsodium` has run. They are held to MCA, but not run.
set -euo pipefail
validate=$(realpath "$(dirname "$0")/validate.py")
cd "$1"
shift
jpeg=$(echo libjpeg-turbo-*/)
sodium=$(echo libsodium-*/src/libsodium)
mkdir -p inc
printf '#define %s\n' 'JPEG_LIB_VERSION 62' 'BITS_IN_JSAMPLE 8' HAVE_STDDEF_H HAVE_STDLIB_H >inc/jconfig.h
printf '#define %s\n' 'INLINE inline' 'SIZEOF_SIZE_T 8' FALLTHROUGH THREAD_LOCAL >inc/jconfigint.h
for cpu in cortex-a53 cortex-a55 cortex-a510 sifive-u74; do
  [[ $cpu == sifive-* ]] && machine=riscv64 || machine=aarch64
  mkdir -p "$cpu"
  for source in "$jpeg"j{idct{int,flt,fst,red},fdct{int,flt,fst},dmerge,dsample,csample,quant2}.c \
    "$sodium"/crypto_{hash/sha256/cp,core/{salsa/ref,ed25519/ref10},stream/chacha20/ref}/*.c \
    "$sodium"/crypto_{onetimeauth/poly1305/donna/*,shorthash/siphash24/ref/*_siphash24_ref}.c; do
    file=$cpu/$(basename "$source" .c).s
    [[ -f $file ]] || clang-19 --target="$machine-linux-gnu" -mcpu="$cpu" -O3 -w -S -Iinc \
      -I"$sodium/include/sodium" -DCONFIGURED -DHAVE_TI_MODE -DNATIVE_LITTLE_ENDIAN "$source" -o "$file"
  done
  "$validate" "clang-$cpu" "$@" --assembly "$cpu"/*.s
done
