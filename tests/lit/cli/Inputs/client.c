#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulcl_clspv.h>

struct result {
  char *module;
  size_t size;
};

static void *compile(void *slot) {
  struct result *result = slot;
  const char *source = "kernel void k(global int *a) { a[0] = N; } past the given length";
  size_t length = strchr(source, '}') + 1 - source;
  assert(clspvCompileFromSourcesString(1, &length, &source, "'-DN=1 + 2'", &result->module, &result->size, NULL) ==
         CLSPV_SUCCESS);
  return NULL;
}

int main(void) {
  pthread_t threads[4];
  struct result results[4], other;
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, compile, &results[i]);
  for (int i = 0; i < 4; i++) {
    pthread_join(threads[i], NULL);
    assert(results[i].size == results[0].size && !memcmp(results[i].module, results[0].module, results[0].size));
  }
  fwrite(results[0].module, 1, results[0].size, stdout);

  char *log;
  const char *parts[] = {"int f(void); kernel void k(global int *a) { *a = f(); }", "int f(void) { return N; }"};
  assert(clspvCompileFromSourcesString(2, NULL, parts, NULL, &other.module, &other.size, &log) == CLSPV_ERROR);
  assert(!other.module && strstr(log, "source_1:1:22: error: use of undeclared identifier 'N'"));
  free(log);
  assert(clspvCompileFromSourcesString(2, NULL, parts, "-DN=1", &other.module, &other.size, NULL) == CLSPV_SUCCESS);
  free(other.module);
  assert(clspvCompileFromSourcesString(0, NULL, parts, "", &other.module, &other.size, NULL) == CLSPV_INVALID_ARG);
}
