"""The Debian packages that corpus.py can build, each as one program with a small workload."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Package:
    """The commands are for a shell, in the package's folder. In a workload, $PROGRAM is the
    program, $TEXT a text file and $SOUND a WAV file."""

    source: str  # Debian's name for it.
    files: str  # Patterns for the program's files.
    flags: str
    workload: str
    left_out: str = ""  # Patterns for files that are no part of it.
    prepare: str = ":"  # It makes what the package's own build would.


LUA_WORKLOAD = """
local counts, words = {}, {}
for word in io.read("a"):gmatch("%a+") do counts[word:lower()] = (counts[word:lower()] or 0) + 1 end
for word in pairs(counts) do words[#words + 1] = word end
table.sort(words, function(a, b) return counts[a] > counts[b] end)
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
print(string.format("%s %d %g", table.concat(words, " ", 1, 9), fibonacci(27), math.sqrt(#words)))
"""
WRITE_JAVASCRIPT = """cat > work.js <<'END'
var counts = {}, text = "";
for (var i = 1; i < 2000; i++) text += (i * i % 977).toString(36) + (i % 7 ? " " : ", ");
text.match(/[a-z0-9]+/g).forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });
var words = Object.keys(counts).sort(function (a, b) { return counts[b] - counts[a]; });
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
try { JSON.parse(JSON.stringify(counts)).missing(); } catch (error) { print(error); }
print(words.slice(0, 9).join().toUpperCase(), fibonacci(20), Math.sqrt(words.length).toFixed(3));
END"""

PACKAGES = {
    "argon2": Package(
        "argon2",
        "src/argon2.c src/core.c src/encoding.c src/ref.c src/run.c src/blake2/*.c",
        "-Iinclude -DARGON2_NO_THREADS",
        "for kind in i d id; do echo password | $PROGRAM somesalt -$kind; done",
    ),
    "bearssl": Package(
        "bearssl",
        "src/*.c src/*/*.c test/test_crypto.c",
        "-Iinc -Isrc -DBR_AES_X86NI=0 -DBR_SSE2=0 -DBR_RDRAND=0 -DBR_POWER8=0",
        "$PROGRAM MD5 SHA1 SHA256 SHA512 HMAC_DRBG AES_big AES_ct64 DES_tab DES_ct ChaCha20_ct "
        "Poly1305_ctmul Poly1305_ctmulq GHASH_ctmul GHASH_ctmul64 CCM EAX EC_p256_m31 "
        "EC_c25519_m31 ECDSA_i31",
        left_out="src/ssl/ssl_* src/x509/*",
    ),
    "brotli": Package(
        "brotli",
        "c/common/*.c c/dec/*.c c/enc/*.c c/tools/brotli.c",
        "-Ic/include",
        "for level in 0 1 5 11; do head -c 99999 $TEXT | $PROGRAM -q $level | $PROGRAM -d; done",
    ),
    "byacc": Package(
        "byacc",
        "*.c",
        "-DMAXTABLE=32500",
        "for grammar in calc1 grammar; do $PROGRAM -dgv test/$grammar.y; done",
        left_out="btyaccpar.c *.tab.c",
    ),
    "bzip2": Package(
        "bzip2",
        "*.c",
        "",
        "$PROGRAM < $TEXT | $PROGRAM -d",
        left_out="bzip2recover.c dlltest.c mk251.c spewG.c unzcrash.c",
    ),
    "cjson": Package(
        "cjson",
        "cJSON.c fuzzing/afl.c",
        "",
        "(printf bf; head -1 $TEXT) > in; for f in in fuzzing/inputs/*; do $PROGRAM $f yes; done",
    ),
    "cminpack": Package(
        "cminpack",
        "*.c examples/lmddrv.c examples/ssq*.c examples/lmdipt.c",
        "-I.",
        "$PROGRAM < examples/testdata/ssq.data",
        left_out="*_.c",
    ),
    "deflate": Package(
        "libdeflate",
        "lib/*.c lib/x86/*.c programs/gzip.c programs/prog_util.c programs/tgetopt.c",
        "-I. -D_GNU_SOURCE",
        "for level in 1 3 6 9 12; do $PROGRAM -c -$level $TEXT | $PROGRAM -d; done",
    ),
    "duktape": Package(
        "duktape",
        "src/duktape.c examples/cmdline/duk_cmdline.c extras/print-alert/duk_print_alert.c",
        "-Isrc -Iextras/print-alert -DDUK_CMDLINE_PRINTALERT_SUPPORT",
        "$PROGRAM work.js mandel.js",
        prepare=WRITE_JAVASCRIPT,
    ),
    "expat": Package(
        "expat",
        "expat/lib/*.c expat/xmlwf/*.c",
        "-I. -Iexpat/lib -DXML_NS -DXML_DTD -DXML_DEV_URANDOM -DXML_CONTEXT_BYTES=1024 "
        "-DHAVE_UNISTD_H",
        "mkdir -p out; $PROGRAM -n -d out expat/doc/xmlwf.xml testdata/largefiles/nes96.xml",
        left_out="xmltok_*.c ct.c readfilemap.c win32filemap.c",
        prepare="echo '#define BYTEORDER 1234' > expat_config.h",
    ),
    "fairymax": Package(
        "fairymax",
        "fairymax.c",
        "-std=gnu89 -Wno-return-mismatch",
        "printf 'new\\nsd 3\\ngo\\ngo\\ngo\\ngo\\nquit\\n' | $PROGRAM 20 data/fmax.ini",
    ),
    "gif": Package(
        "giflib",
        "*gif_lib.c gif_*.c gifalloc.c gif2rgb.c getarg.c openbsd-*.c qprintf.c quantize.c",
        "",
        "$PROGRAM -1 -o rgb pic/porsche.gif; $PROGRAM -1 -s 320 200 < rgb",
    ),
    "gsm": Package(
        "libgsm",
        "src/*.c",
        "-Iinc -DSASR -DNeedFunctionPrototypes=1",
        "$PROGRAM -l < $TEXT | $PROGRAM -d -l",
    ),
    "jbig": Package("jbigkit", "libjbig/jbig.c libjbig/*_ar.c libjbig/tstcodec.c", "", "$PROGRAM"),
    "lmdb": Package(
        "lmdb",
        "*/liblmdb/mdb.c */liblmdb/midl.c */liblmdb/mtest3.c",
        "",
        "rm -rf testdb; mkdir testdb; $PROGRAM",
        prepare="sed -i s/time.NULL./1/ */liblmdb/mtest3.c",
    ),
    "lua": Package(
        "lua5.4",
        "src/*.c",
        "-Isrc",
        f"$PROGRAM -e '{LUA_WORKLOAD}' < $TEXT",
        left_out="luac.c",
        prepare="echo '#define DEB_HOST_MULTIARCH \"any\"' > src/lua5.4-deb-multiarch.h",
    ),
    "lz4": Package(
        "lz4",
        "lib/*.c programs/*.c",
        "-Ilib",
        "for level in 1 4 9 12; do $PROGRAM -$level < $TEXT | $PROGRAM -d; done",
    ),
    "lzo": Package(
        "lzo2",
        "src/*.c lzotest/lzotest.c",
        "-I. -Iinclude",
        "head -c 99999 $TEXT > in; $PROGRAM -mall in",
    ),
    "mbedtls": Package(
        "mbedtls",
        "library/*.c programs/test/selftest.c",
        "-Iinclude -Ilibrary",
        "$PROGRAM -x timing",
        left_out="ssl_*.c psa_*.c mps_*.c debug.c",
        prepare="sed -i -E '/^#define MBEDTLS_(HAVE_ASM|AESNI_C|PADLOCK_C|PSA_.*)$/d' "
        "include/mbedtls/config.h",
    ),
    "md4c": Package(
        "md4c",
        "src/*.c md2html/*.c",
        "-Isrc -DMD_VERSION_MAJOR=0 -DMD_VERSION_MINOR=0 -DMD_VERSION_RELEASE=0",
        "cat README.md test/*.txt | grep -v '^````' | $PROGRAM --github",
    ),
    "mujs": Package(
        "mujs", "*.c", "", "$PROGRAM work.js", left_out="one.c pp.c", prepare=WRITE_JAVASCRIPT
    ),
    "opus": Package(
        "opus",
        "src/*.c celt/*.c silk/*.c silk/float/*.c",
        "-Iinclude -Icelt -Isilk -Isilk/float -DOPUS_BUILD -DVAR_ARRAYS -DHAVE_LRINTF",
        "for rate in 12000 32000 96000; do $PROGRAM audio 48000 2 $rate $SOUND out; done",
        left_out="opus_compare.c opus_custom_demo.c repacketizer_demo.c *projection* mapping_*",
    ),
    "pcre2": Package(
        "pcre2",
        "src/pcre2_*.c src/pcre2test.c src/pcre2posix.c",
        "-Isrc -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_PCRE2_8 -DHAVE_UNISTD_H "
        "-DHAVE_STRERROR -DHAVE_MEMMOVE",
        "$PROGRAM testdata/testinput1",
        left_out="*_dftables.c *_fuzzsupport.c *_jit_m*.c *_jit_test.c *_printint.c *_ucptables.c",
        prepare="cd src; for f in *.h.generic *.c.dist; do cp $f ${f%.*}; done",
    ),
    "picosat": Package(
        "picosat",
        "app.c main.c picosat.c version.c",
        "-DNDEBUG",
        "$PROGRAM pigeons.cnf || test $? = 20",
        prepare="""printf '#define PICOSAT_%s ""\\n' CC CFLAGS VERSION > config.h
        (echo p cnf 72 297; for p in {0..8}; do echo $(seq $((8 * p + 1)) $((8 * p + 8))) 0; done
         for a in {1..72}; do seq -f "-$a -%g 0" $((a + 8)) 8 72; done) > pigeons.cnf""",
    ),
    "png": Package(
        "libpng1.6",
        "png*.c",
        "-idirafter /usr/include -lz -DPNG_POWERPC_VSX_OPT=0",
        "$PROGRAM -m pngtest.png contrib/pngsuite/bas*.png",
        prepare="cp scripts/pnglibconf.h.prebuilt pnglibconf.h",
    ),
    "qhull": Package(
        "qhull",
        "src/libqhull_r/*.c src/qhull/unix_r.c",
        "-Isrc",
        "points() { echo $1 500; tail -c $((1000 * $1)) $SOUND | od -An -v -td2; }\n"
        "points 3 | $PROGRAM FA o; points 3 | $PROGRAM d Qt i; points 2 | $PROGRAM v o",
    ),
    "qrencode": Package(
        "qrencode",
        "*.c",
        '-DSTATIC_IN_RELEASE=static -DVERSION="" -DMAJOR_VERSION=0 -DMINOR_VERSION=0 '
        "-DMICRO_VERSION=0 -DHAVE_STRDUP",
        "for kind in SVG EPS UTF8; do head -c 900 $TEXT | $PROGRAM -t $kind -o -; done",
    ),
    "shine": Package("shine", "src/*/*.c", "-Isrc/lib", "$PROGRAM $SOUND out.mp3"),
    "speex": Package(
        "speex",
        "libspeex/*.c",
        "-Iinclude -DFLOATING_POINT -DEXPORT=",
        "$PROGRAM $SOUND out || test $? = 1",  # It finds this sound too noisy.
        left_out="testenc.c testenc_uwb.c kiss_*.c smallft.c vorbis_psy.c",
        prepare="cd include/speex; sed -E 's/@USIZE(..)@/uint\\1_t/; s/@SIZE(..)@/int\\1_t/; "
        "s/@INCLUDE_STDINT@/#include <stdint.h>/' speex_config_types.h.in > speex_config_types.h",
    ),
    "tommath": Package(
        "libtommath",
        "bn_*.c demo/test.c demo/shared.c",
        "-I.",
        "$PROGRAM trivial mp_sqrt mp_root mp_invmod mp_kronecker mp_montgomery mp_read_radix "
        "mp_reduce_2k mp_div_3 mp_and mp_xor mp_cnt_lsb mp_log mp_prime_next s_mp_toom s_mp_kara",
    ),
    "wavpack": Package(
        "wavpack",
        "src/*.c cli/wvtest.c cli/md5.c",
        '-Iinclude -DPACKAGE_VERSION="" -DVERSION_OS="" -lpthread',
        "$PROGRAM --default --short --no-extras --no-speeds",
        left_out="*_dsd.c unpack3*.c",
    ),
    "webp": Package(
        "libwebp",
        "src/*/*.c sharpyuv/*.c imageio/*.c examples/cwebp.c examples/example_util.c",
        "-I. -Isrc -DHAVE_CONFIG_H",
        "$PROGRAM examples/test.webp -o a.webp; $PROGRAM -lossless a.webp -o b.webp\n"
        "$PROGRAM -m 6 b.webp -o c.webp",
        left_out="src/mux/* image_enc.c *_mips*.c *_msa.c *_neon.c *_sse*.c",
        prepare="touch src/webp/config.h",
    ),
    "yaml": Package(
        "libyaml",
        "src/*.c tests/run-dumper.c",
        '-Iinclude -DYAML_VERSION_STRING="" -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=0 '
        "-DYAML_VERSION_PATCH=0",
        "$PROGRAM examples/*.yaml",
    ),
    "zlib": Package(
        "zlib",
        "*.c test/minigzip.c",
        "-I. -DHAVE_UNISTD_H",
        "for level in 1 6 9; do $PROGRAM -$level < $TEXT | $PROGRAM -d; done",
    ),
    "zopfli": Package("zopfli", "src/zopfli/*.c", "", "head -c 50000 $TEXT > in; $PROGRAM -c in"),
}
