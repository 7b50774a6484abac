// Sums damped resonances at each frequency: full-accuracy division, roots and transcendental functions.
kernel void spectrum(constant float4 *lines, int count, global const float *frequencies, global float2 *out) {
    float f = frequencies[get_global_id(0)];
    float2 sum = 0.0f;
    for (int i = 0; i < count; i++) {
        float4 line = lines[i];
        float detuning = f - line.x, cosine;
        float size = pow(f, line.y) * exp(-f / line.z) / sqrt(detuning * detuning + line.w);
        float sine = sincos(atan2(line.w, detuning) + log(f), &cosine);
        sum += size * (float2)(cosine, sine);
    }
    out[get_global_id(0)] = sum;
}
