// An endless floor that melts into the wall, lit in a pool around the subject. Colours are sRGB.

uniform vec3 eye;
uniform mat3 ray_from_screen;
uniform vec3 pool; // x, z, radius
uniform mat4 shadow_from_stage;
uniform sampler2D floor_shadow;

in vec2 screen;
layout(location = 0) out vec4 color;

const vec3 WALL = vec3(0.205, 0.240, 0.295);
const vec3 FLOOR = vec3(0.440, 0.490, 0.555);
const vec3 SHADOW = vec3(0.085, 0.100, 0.145);
const float TILE = 0.5;

// 1 on a line between tiles. Lines fade out before they are close enough to shimmer.
float grid(vec2 point) {
    vec2 cell = point / TILE;
    vec2 per_pixel = max(fwidth(cell), 1e-6);
    vec2 gap = abs(fract(cell + 0.5) - 0.5);
    vec2 line = clamp((0.005 - gap) / per_pixel + 0.7, 0.0, 1.0) * clamp(1.0 - 7.0 * per_pixel, 0.0, 1.0);
    return max(line.x, line.y);
}

void main() {
    vec3 ray = ray_from_screen * vec3(screen, 1.0);
    float reach = -eye.y / (abs(ray.y) < 1e-6 ? 1e-6 : ray.y);
    vec2 point = eye.xz + abs(reach) * ray.xz;
    vec2 offset = (point - pool.xy) / pool.z;
    float falloff = 1.0 / (1.0 + 0.5 * dot(offset, offset));
    float lit = step(0.0, reach) * falloff * falloff;

    vec2 at = (shadow_from_stage * vec4(point.x, 0.0, point.y, 1.0)).xy;
    float shadow = textureLod(floor_shadow, 0.5 * at + 0.5, 0.0).r * (1.0 - smoothstep(0.92, 1.0, max(abs(at.x), abs(at.y))));
    vec3 ground = mix(WALL, FLOOR + 0.05 * grid(point), lit);
    color = vec4(mix(ground, SHADOW, shadow * step(0.0, reach)), 1.0);
}
