// compile: -ffixed-x15
// A global register variable is live at ret.
register long top asm("x15");
__attribute__((noipa)) void push_if(long *p, long *q) { if (*p) { *q = 0; top += 8; } }
long f(long c, long *v) { top = 0; push_if(&c, v); return top; }
