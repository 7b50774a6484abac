// host LIBRARY KERNEL...: runs each kernel on the input from stdin, and writes its buffers to stdout.
// Work-items are coroutines that take turns at each barrier.

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { ITEMS = 8, GROUP = 4, SLICE = 64 };

typedef struct { _Alignas(16) char bytes[SLICE]; } Block;
typedef void Kernel(void *, void *, void *, void *, void *, Block, unsigned);

static _Alignas(128) struct { char a[ITEMS * SLICE], b[ITEMS * SLICE], c[ITEMS * SLICE]; Block s; } input, work;
static _Alignas(128) unsigned out[ITEMS * SLICE];
static _Alignas(128) char shared[GROUP * SLICE], stacks[GROUP][1 << 20];
static ucontext_t scheduler, items[GROUP];
static size_t group, item, finished;
static Kernel *kernel;
static char *b;

size_t global_id(void) __asm__("_Z13get_global_idj");
size_t local_id(void) __asm__("_Z12get_local_idj");
void barrier(void) __asm__("_Z7barrierj");

size_t global_id(void) { return group * GROUP + item; }
size_t local_id(void) { return item; }
void barrier(void) { swapcontext(&items[item], &scheduler); }

static void work_item(void) {
  kernel(out, work.a, b, work.c, shared, work.s, 3);
  finished++;
}

static void run_group(void) {
  for (item = 0; item < GROUP; item++) {
    getcontext(&items[item]);
    items[item].uc_stack = (stack_t){.ss_sp = stacks[item], .ss_size = sizeof stacks[item]};
    items[item].uc_link = &scheduler;
    makecontext(&items[item], work_item, 0);
  }
  for (finished = 0; !finished;)
    for (item = 0; item < GROUP; item++) swapcontext(&scheduler, &items[item]);
}

int main(int count, char **words) {
  void *library = dlopen(words[1], RTLD_NOW);
  if (!library) return fputs(dlerror(), stderr), 1;
  if (!fread(&input, sizeof input, 1, stdin)) return 1;
  for (int at = 2; at < count; at++) {
    // If the kernel traps, this names it.
    fprintf(stderr, "%s ", words[at]);
    kernel = dlsym(library, words[at]);
    work = input;
    b = strstr(words[at], "aliased") ? work.a : work.b;
    memset(out, 0, sizeof out);
    for (group = 0; group < ITEMS / GROUP; group++) run_group();
    fwrite(out, sizeof out, 1, stdout);
    fwrite(work.a, sizeof work.a, 1, stdout);
    fwrite(b, sizeof work.b, 1, stdout);
  }
}
