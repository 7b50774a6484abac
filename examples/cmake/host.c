#include "scale.h"
#include <stdio.h>

/* A real host would give `scale_spv` to vkCreateShaderModule. */
int main(void) { return fwrite(scale_spv, sizeof scale_spv, 1, stdout) != 1; }
