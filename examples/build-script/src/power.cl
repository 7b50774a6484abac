kernel void power(global int *values) {
  int base = values[get_global_id(0)], result = 1;
  for (int i = 0; i < POWER; i++)
    result *= base;
  values[get_global_id(0)] = result;
}
