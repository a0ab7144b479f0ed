// What the lit pass and the shadow pass share.

uniform vec4 base_factor;
uniform float cutoff;

in vec3 stage_position;
in vec3 stage_normal;

#ifdef BASE_MAP
uniform sampler2D base_map;
in vec2 base_at;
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
