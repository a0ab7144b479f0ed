// A pose other than the present one: one colour, clear in the middle and denser at the edges, like blown glass.

uniform vec3 eye;
uniform vec4 ghost_color; // sRGB, and the opacity at an edge

layout(location = 0) out vec4 color;

void main() {
#ifdef CUTOUT
    if (base_color().a < cutoff) discard;
#endif
    vec3 normal = stage_normal * inversesqrt(max(dot(stage_normal, stage_normal), 1e-12));
    float edge = 1.0 - abs(dot(normal, normalize(eye - stage_position)));
    color = vec4(ghost_color.rgb, ghost_color.a * mix(0.35, 1.0, edge));
}
