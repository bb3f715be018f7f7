// A program that has SYCL only through a library, so the loader finds the C library before Falx's.
int answer_from_a_kernel(void);

int main(void) { return answer_from_a_kernel() == 42 ? 0 : 1; }
