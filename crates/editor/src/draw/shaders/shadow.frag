// Splits what casts a shadow by its height: near the floor (sharp), far from it (soft), and touching it.

layout(location = 0) out vec4 color;

void main() {
#ifdef CUTOUT
    if (base_color().a < cutoff) discard;
#endif
#ifdef GLASS
    if (transmitted() > clearest) discard;
#endif
    float height = max(stage_position.y, 0.0);
    float near = exp(-height / 0.6);
    color = vec4(near, (1.0 - near) * exp(-height / 4.0), exp(-height / 0.06), 1.0);
}
