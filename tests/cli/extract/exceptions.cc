// It needs no headers, so it compiles for any target.
struct Guard {
  ~Guard();
};
int may_throw(int);

extern "C" int catches(int* p) {
  try {
    const Guard guard;
    *p = may_throw(1) + 1;
    return 2;
  } catch (int thrown) {
    return thrown + *p;
  }
}
