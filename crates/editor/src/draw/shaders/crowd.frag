// Paints a card as a round limb, with the depth that one would have.

in vec2 point;
flat in vec4 limb;
flat in vec3 light;
flat in vec3 up;
flat in vec3 albedo;

layout(location = 0) out vec4 color;

const vec3 KEY = vec3(0.86, 0.80, 0.71);
const vec3 SKY = vec3(0.34, 0.36, 0.40);
const vec3 BOUNCE = vec3(0.14, 0.13, 0.12);
const vec3 SHADE = vec3(0.085, 0.100, 0.145);

void main() {
    float share = clamp(point.x / limb.x, 0.0, 1.0);
    float radius = mix(limb.y, limb.z, share);
    vec2 offset = (point - vec2(share * limb.x, 0.0)) / radius;
    float outward = length(offset);
#ifdef SHADOW
    color = vec4(SHADE, 0.22 * (1.0 - smoothstep(0.2, 1.0, outward)));
#else
    float pixel = length(vec2(dFdx(point.y), dFdy(point.y))) / radius;
    float cover = min((1.0 - outward) / pixel + 0.5, 1.0);
    if (cover < 0.1) discard;
    vec3 normal = vec3(offset, sqrt(max(1.0 - outward * outward, 0.0)));
    vec3 diffuse = KEY * max(dot(normal, light), 0.0) + mix(BOUNCE, SKY, 0.5 + 0.5 * dot(normal, up)) + 0.1 * normal.z;
    // The square root is near enough to sRGB.
    color = vec4(sqrt(albedo * diffuse), cover);
    gl_FragDepth = gl_FragCoord.z + limb.w * radius * normal.z;
#endif
}
