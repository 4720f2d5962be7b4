// compile: -fnon-call-exceptions
// link: -O2 -fnon-call-exceptions faulting_load_caller.cc
// The handler reads k, so the multiply must stay below the load that throws.
void g();
void note(long);
long work(long **p, long k) {
  try {
    g();
    long a = **p;
    k = k * k;
    note(a + k * k * k);
  } catch (int) {
    note(k);
  }
  g();
  return 0;
}
