// Studio light: a warm key that is fixed to the stage and casts the shadow, a cool fill and a rim that go round
// with the camera so that no side is ever dark, and a soft sky.

uniform vec3 eye;
uniform vec3 key_direction;
uniform vec3 fill_direction;
uniform vec3 rim_direction;
uniform mat4 shadow_from_stage;
uniform sampler2D shadow_map;
uniform float shadow_texel; // metres
uniform float filtering; // 1 where glass multiplies what lies behind it, 0 where it adds its own light

layout(location = 0) out vec4 color;

const vec3 KEY = vec3(0.86, 0.80, 0.71);
const vec3 FILL = vec3(0.27, 0.28, 0.31);
const vec3 RIM = vec3(0.50, 0.56, 0.68);
const vec3 SKY = vec3(0.34, 0.36, 0.40);
const vec3 BOUNCE = vec3(0.20, 0.18, 0.17);

// Leaves colours alone up to the knee, then bends the brightest channel toward 1, keeping the hue.
vec3 roll_off(vec3 c) {
    const float KNEE = 0.7;
    float peak = max(max(c.r, c.g), max(c.b, KNEE));
    return c * (1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE)) / peak;
}

// The share of the key light that arrives: 3 x 3 depth tests under a quadratic B-spline.
float key_share(vec3 normal) {
    vec3 lifted = stage_position + shadow_texel * (2.2 * normal + 1.5 * key_direction);
    vec3 at = 0.5 * (shadow_from_stage * vec4(lifted, 1.0)).xyz + 0.5;
    at.z = min(at.z, 1.0);
    ivec2 size = textureSize(shadow_map, 0);
    vec2 texel = at.xy * vec2(size);
    ivec2 middle = clamp(ivec2(texel), ivec2(1), size - 2);
    vec2 f = fract(texel);
    vec2 before = 0.5 * (1.0 - f) * (1.0 - f), after = 0.5 * f * f, within = 1.0 - before - after;
    vec3 across = vec3(before.x, within.x, after.x);
#define DEPTH(x, y) texelFetch(shadow_map, middle + ivec2(x, y), 0).r
#define ROW(y) dot(across, step(at.z, vec3(DEPTH(-1, y), DEPTH(0, y), DEPTH(1, y))))
    float share = before.y * ROW(-1) + within.y * ROW(0) + after.y * ROW(1);
    // Scenery reaches past the map, and its shadows fade out there.
    vec2 off_centre = abs(2.0 * at.xy - 1.0);
    return mix(share, 1.0, smoothstep(0.92, 1.0, max(off_centre.x, off_centre.y)));
}

// The GGX distribution, with Kelemen's visibility term.
float highlight(vec3 normal, vec3 view, vec3 light, float roughness) {
    vec3 halfway = normalize(view + light);
    float a2 = roughness * roughness * roughness * roughness;
    float nh = dot(normal, halfway), lh = dot(light, halfway);
    float d = nh * nh * (a2 - 1.0) + 1.0;
    return a2 / (d * d) * 0.25 / max(lh * lh, 0.1) * max(dot(normal, light), 0.0);
}

// A large lamp lights a little past the terminator.
float wrapped(vec3 normal, vec3 light) {
    return max(dot(normal, light) + 0.15, 0.0) / 1.15;
}

vec3 shade(vec3 albedo) {
    vec3 normal = bumped(smooth_normal()), view = normalize(eye - stage_position);
    vec2 surface = metallic_roughness();
    float metallic = surface.x, roughness = clamp(surface.y, 0.18, 1.0);
    vec3 key = KEY * mix(0.18, 1.0, key_share(smooth_normal()));
    float edge = 1.0 - clamp(dot(normal, view), 0.0, 1.0);
    vec3 rim = RIM * edge * edge * wrapped(normal, rim_direction);
    vec3 diffuse = key * wrapped(normal, key_direction) + FILL * wrapped(normal, fill_direction)
                 + mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) + rim;
    // A smooth metal mirrors the studio, and a rough one gathers light much as paint does.
    vec3 surroundings = mix(mix(BOUNCE, 2.0 * SKY, smoothstep(-0.3, 0.6, reflect(-view, normal).y)), diffuse, roughness);
    vec3 gloss = key * highlight(normal, view, key_direction, roughness)
               + FILL * highlight(normal, view, fill_direction, roughness);
    vec3 reflectance = mix(vec3(0.04), albedo, metallic);
    return albedo * (1.0 - metallic - transmitted()) * diffuse + reflectance * (gloss + surroundings * mix(0.4, 0.8, metallic))
         + 0.25 * (1.0 - 0.7 * roughness) * rim;
}

void main() {
    vec4 base = base_color();
#ifdef CUTOUT
    if (base.a < cutoff) discard;
#endif
#ifdef GLASS
    if (transmitted() > clearest) discard;
#ifndef BLENDED
    base.a = 1.0;
#endif
    if (filtering > 0.0) {
        // Schlick's Fresnel term: at its edges, glass reflects and does not transmit.
        vec3 normal = stage_normal * inversesqrt(max(dot(stage_normal, stage_normal), 1e-12));
        float edge = 1.0 - min(abs(dot(normal, normalize(eye - stage_position))), 1.0);
        vec3 passed = base.rgb * transmitted() * 0.96 * (1.0 - pow(edge, 5.0));
        color = vec4(mix(vec3(1.0), to_srgb(passed), base.a), 1.0);
        return;
    }
#endif
#ifdef UNLIT
    vec3 light = base.rgb;
#else
    vec3 light = roll_off(shade(base.rgb) + emitted());
#endif
    color = vec4(to_srgb(light), base.a);
#ifdef GLASS
    color.rgb *= base.a;
#endif
}
