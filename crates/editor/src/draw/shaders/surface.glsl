// What all the passes over a surface share.

uniform vec4 base_factor;
uniform float cutoff;
uniform vec2 metal_rough;
uniform float transmission;
uniform float clearest; // What lets more light through than this is left out of the pass.

in vec3 stage_position;
in vec3 stage_normal;

uniform float front; // -1 where a mirror has turned the triangles over
uniform vec3 glow;
uniform float normal_scale;
uniform vec3 drift; // How far MToon's textures have moved: along u, along v, and in radians.

#ifdef TINTED
in vec4 surface_tint;
#endif

vec3 to_linear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 to_srgb(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec2 placed(mat3 transform, vec2 uv) {
#ifdef TOON
    vec3 moved = drift;
#ifdef DRIFT_MAP
    moved *= texture(drift_map, (drift_transform * vec3(drift_uv, 1.0)).xy).b;
#endif
    float c = cos(moved.z), s = sin(moved.z);
    uv = mat2(c, -s, s, c) * (uv - 0.5) + 0.5 + moved.xy;
#endif
    return (transform * vec3(uv, 1.0)).xy;
}

// On the side that is seen.
vec3 smooth_normal() {
    return stage_normal * inversesqrt(max(dot(stage_normal, stage_normal), 1e-12)) * (gl_FrontFacing ? front : -front);
}

// The tangent frame comes from screen-space derivatives, so it follows skinning and morphs for free.
vec3 bumped(vec3 normal) {
#ifdef NORMAL_MAP
    vec2 at = placed(normal_transform, normal_uv), ux = dFdx(at), uy = dFdy(at);
    vec3 px = cross(dFdy(stage_position), normal), py = cross(normal, dFdx(stage_position));
    vec3 tangent = px * ux.x + py * uy.x, bitangent = px * ux.y + py * uy.y;
    float unit = inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));
    vec3 bump = 2.0 * texture(normal_map, at).xyz - 1.0;
    return normalize((tangent * bump.x + bitangent * bump.y) * unit * normal_scale + normal * max(bump.z, 0.01));
#else
    return normal;
#endif
}

vec3 emitted() {
#ifdef GLOW_MAP
    return glow * to_linear(texture(glow_map, placed(glow_transform, glow_uv)).rgb);
#else
    return glow;
#endif
}

vec4 base_color() {
    vec4 base = base_factor;
#ifdef BASE_MAP
    vec4 texel = texture(base_map, placed(base_transform, base_uv));
    base *= vec4(to_linear(texel.rgb), texel.a);
#endif
#ifdef TINTED
    base *= surface_tint;
#endif
    return base;
}

vec2 metallic_roughness() {
#ifdef METAL_MAP
    return metal_rough * texture(metal_map, placed(metal_transform, metal_uv)).bg;
#else
    return metal_rough;
#endif
}

// The share of the light that goes through the surface, where paint would scatter it. Metal lets none through.
float transmitted() {
#if !defined(GLASS)
    return 0.0;
#elif defined(GLASS_MAP)
    return transmission * texture(glass_map, placed(glass_transform, glass_uv)).r * (1.0 - metallic_roughness().x);
#else
    return transmission * (1.0 - metallic_roughness().x);
#endif
}
