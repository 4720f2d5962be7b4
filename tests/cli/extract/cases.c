// It needs no headers, so it compiles for any target.
extern int global_a[8], global_b[8];
extern void callee(int*);
static const int kTable[] = {3, 1, 4, 1, 5, 9, 2, 6};

int may_overlap(int* p, int* q) {
  *p = 1;
  return *q;
}

int other_type(short* p, int* q) {
  *p = 1;
  return *q;
}

int through_bytes(char* p, int* q) {
  *p = 1;
  return *q;
}

int restricted(int* restrict p, int* restrict q, long i) {
  p[i] = 1;
  return q[i];
}

int other_offset(int* p) {
  p[0] = 1;
  return p[5];
}

int other_global(long i, long j) {
  global_a[i] = 1;
  return global_b[j];
}

int constant_table(char* p, long i) {
  *p = 1;
  return kTable[i];
}

int volatiles(volatile short* p, volatile int* q) {
  *p = 1;
  return *q;
}

int released(short* p, int* flag, long long* q) {
  *p = 1;
  __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
  return *q;
}

int compiler_fence(short* p, int* q) {
  *p = 1;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return *q;
}

// The two arrays are never alive together, and so share their place on the stack.
int shared_slot(long i) {
  {
    volatile short first[64];
    first[i] = 1;
  }
  volatile int second[32];
  return second[i];
}

double quotients(double x, double y, int* p) { return x * y / (p[0] * p[1]); }

int hard_flow(int n, float x, float y, int* p) {
  int local[n];
  callee(local);
  if (__builtin_islessgreater(x, y)) callee(p);
  switch (local[1]) {
    case 0: callee(p + 1);
    case 1: callee(p + 7);
    case 2: callee(p + 3); break;
    case 3: __builtin_trap();
    case 4: return __atomic_fetch_add(p, 2, __ATOMIC_ACQ_REL);
    case 5: __asm__ goto("" : : : "memory" : second);
  }
  return n > 9 ? n / *p : 0;
second:
  callee(p);
  return 0;
}

void tail_call(int* p) {
  *p = 1;
  callee(p);
}

float dot(const float* a, const float* b, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += out[i] = a[i] * b[i];
  return sum;
}
