// MToon under one white light of strength 1, in which a lit surface shows its own colour, as its maker chose it. The
// light goes round with the camera, since faces are painted to be lit from the front.

uniform vec3 eye;
uniform mat3 view_axes;
uniform vec3 toon_direction;
uniform vec3 shade_color;
uniform vec3 ramp; // The shift, its texture's scale, and half the width of the edge.
uniform vec3 matcap_color;
uniform vec3 rim_color;
uniform vec2 rim_shape; // The power, and the lift.
uniform vec4 outline_color; // With the share of the surface's own colour.

layout(location = 0) out vec4 color;

vec3 shaded(vec3 base, vec3 normal) {
    vec3 shade = shade_color;
#ifdef SHADE_MAP
    shade *= to_linear(texture(shade_map, placed(shade_transform, shade_uv)).rgb);
#endif
    float light = dot(normal, toon_direction) + ramp.x;
#ifdef SHIFT_MAP
    light += ramp.y * texture(shift_map, placed(shift_transform, shift_uv)).r;
#endif
    return mix(shade, base, clamp(0.5 + 0.5 * light / max(ramp.z, 1e-4), 0.0, 1.0));
}

vec3 rim(vec3 normal) {
    vec3 view = normalize(eye - stage_position);
    vec3 light = rim_color * pow(clamp(1.0 - dot(normal, view) + rim_shape.y, 1e-6, 1.0), rim_shape.x);
#ifdef MATCAP_MAP
    vec3 right = normalize(cross(view_axes[1], view));
    vec2 at = 0.5 + 0.495 * vec2(dot(right, normal), -dot(cross(view, right), normal));
    light += matcap_color * to_linear(texture(matcap_map, (matcap_transform * vec3(at, 1.0)).xy).rgb);
#endif
#ifdef RIM_MAP
    light *= to_linear(texture(rim_map, placed(rim_transform, rim_uv)).rgb);
#endif
    return light;
}

void main() {
    vec4 base = base_color();
#ifdef CUTOUT
    if (base.a < cutoff) discard;
#endif
#ifdef OUTLINE
    // Its back is seen, and is lit as the front of the surface that it surrounds.
    vec3 normal = bumped(-smooth_normal());
#else
    vec3 normal = bumped(smooth_normal());
#endif
    vec3 light = shaded(base.rgb, normal) + rim(normal) + emitted();
#ifdef OUTLINE
    light = outline_color.rgb * mix(vec3(1.0), light, outline_color.a);
#endif
    color = vec4(to_srgb(min(light, 1.0)), base.a);
}
