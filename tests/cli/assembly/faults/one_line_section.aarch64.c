// A debug section opens and closes on one line.
asm(".pushsection \".debug_gdb_scripts\", \"MS\",@progbits,1; .byte 1; .asciz \"p.py\"; .popsection");
long f(long c, long *v) {
  long a = 1;
  if (c) a = v[0] * v[1] + 1;
  for (long i = 0; i < v[2]; ++i) a = a * 3 + (v[i & 3] ^ i);
  return a + 40;
}
