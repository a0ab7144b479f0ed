// What the lit pass and the shadow pass share.

uniform vec4 base_factor;
uniform float cutoff;
uniform vec2 metal_rough;
uniform float transmission;
uniform float clearest; // What lets more light through than this is left out of the pass.

in vec3 stage_position;
in vec3 stage_normal;

#ifdef BASE_MAP
uniform sampler2D base_map;
in vec2 base_at;
#endif
#ifdef METAL_MAP
uniform sampler2D metal_map;
in vec2 metal_at;
#endif
#ifdef GLASS_MAP
uniform sampler2D glass_map;
in vec2 glass_at;
#endif
#ifdef TINTED
in vec4 surface_tint;
#endif

vec3 to_linear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec4 base_color() {
    vec4 base = base_factor;
#ifdef BASE_MAP
    vec4 texel = texture(base_map, base_at);
    base *= vec4(to_linear(texel.rgb), texel.a);
#endif
#ifdef TINTED
    base *= surface_tint;
#endif
    return base;
}

vec2 metallic_roughness() {
#ifdef METAL_MAP
    return metal_rough * texture(metal_map, metal_at).bg;
#else
    return metal_rough;
#endif
}

// The share of the light that goes through the surface, where paint would scatter it. Metal lets none through.
float transmitted() {
#if !defined(GLASS)
    return 0.0;
#elif defined(GLASS_MAP)
    return transmission * texture(glass_map, glass_at).r * (1.0 - metallic_roughness().x);
#else
    return transmission * (1.0 - metallic_roughness().x);
#endif
}
