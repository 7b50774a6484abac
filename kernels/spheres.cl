// Traces rays through a scene of mirrored spheres on a tiled floor.
typedef struct {
  float3 centre, colour;
  float radius, mirror;
} Sphere;

constant Sphere SCENE[] = {
    {{0.0f, 1.0f, 0.0f}, {0.90f, 0.90f, 0.95f}, 1.0f, 0.85f},
    {{-2.1f, 0.7f, -0.5f}, {0.85f, 0.10f, 0.05f}, 0.7f, 0.20f},
    {{2.0f, 0.6f, -0.9f}, {0.05f, 0.30f, 0.85f}, 0.6f, 0.20f},
    {{-0.8f, 0.3f, -1.9f}, {0.95f, 0.60f, 0.05f}, 0.3f, 0.35f},
    {{0.9f, 0.25f, -2.2f}, {0.10f, 0.60f, 0.20f}, 0.25f, 0.20f},
};
constant float3 SUN = {-0.48f, 0.64f, -0.6f};

// The nearest sphere along a ray, or null. `*reach` shrinks to the distance of the hit.
static constant Sphere *nearest(float3 origin, float3 direction, float *reach) {
  constant Sphere *found = 0;
  for (constant Sphere *sphere = SCENE; sphere != SCENE + sizeof SCENE / sizeof *SCENE; sphere++) {
    float3 offset = sphere->centre - origin;
    float along = dot(offset, direction);
    float square = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
    float t = along - sqrt(fmax(square, 0.0f));
    if (square > 0 && t > 1e-3f && t < *reach) {
      *reach = t;
      found = sphere;
    }
  }
  return found;
}

static float3 sky(float3 direction) {
  return mix((float3)(0.85f, 0.88f, 0.95f), (float3)(0.15f, 0.35f, 0.80f), clamp(2 * direction.y, 0.0f, 1.0f));
}

static float3 trace(float3 origin, float3 direction) {
  float3 light = 0, weight = 1;
  for (int bounce = 0; bounce < 4; bounce++) {
    float reach = direction.y < 0 ? fmin(-origin.y / direction.y, 100.0f) : 100.0f;
    constant Sphere *sphere = nearest(origin, direction, &reach);
    if (reach == 100.0f)
      break;
    origin += reach * direction;

    int2 tile = convert_int2_rtn(origin.xz);
    float3 colour = sphere ? sphere->colour : (float3)((tile.x ^ tile.y) & 1 ? 0.75f : 0.12f);
    float3 normal = sphere ? (origin - sphere->centre) / sphere->radius : (float3)(0, 1, 0);
    float mirror = sphere ? sphere->mirror : 0.15f, haze = smoothstep(6.0f, 35.0f, reach), far = 100.0f;
    direction -= 2 * dot(direction, normal) * normal;

    float lit = nearest(origin, SUN, &far) ? 0 : fmax(dot(normal, SUN), 0.0f);
    float shine = lit > 0 ? pown(fmax(dot(direction, SUN), 0.0f), 60) : 0;
    light += weight * mix((1 - mirror) * colour * (0.2f + lit) + shine, sky(0), haze);
    weight *= mirror * (1 - haze);
  }
  return light + weight * sky(direction);
}

kernel void spheres(global uchar4 *picture) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1)), size = (int2)(get_global_size(0), get_global_size(1));
  float3 sum = 0;
  for (int sample = 0; sample < 9; sample++) {
    float2 at = (convert_float2(2 * pixel - size) + (float2)(sample % 3, sample / 3) * 2 / 3) / size.y;
    sum += trace((float3)(0, 1.6f, -7), normalize((float3)(at.x, -at.y - 0.42f, 3.4f)));
  }
  picture[pixel.y * size.x + pixel.x] = convert_uchar4_sat_rte(255 * (float4)(sqrt(sum / 9), 1));
}
