// Writes a small report, a character at a time.
#include <stdio.h>

int main(int argc, char** argv) {
  FILE* file = argc == 2 ? fopen(argv[1], "w") : NULL;
  if (file == NULL) {
    return 1;
  }
#if UNBUFFERED
  setvbuf(file, NULL, _IONBF, 0);
#endif
  for (int i = 0; i < 2000; ++i) {
    fputc(i % 80 == 79 ? '\n' : '*', file);
  }
  return fclose(file) == 0 ? 0 : 1;
}
