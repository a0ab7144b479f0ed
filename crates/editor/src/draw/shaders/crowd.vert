// One instance is one body. Each of its limbs is a card that faces the eye or, with SHADOW, lies on the floor.

uniform mat4 clip_from_stage;
uniform vec3 eye;
uniform vec3 key_direction;
uniform sampler2D bodies; // TEXELS for each: its balls, then its colour and girth

in vec4 ends;   // two balls, and the shares of the way between them at which the limb starts and stops
in vec4 corner; // the radius at each end; which end this is, 0 or 1; and which side, -1 or 1

out vec2 point;      // metres along the card from the limb's start, and across it
flat out vec4 limb;  // its length on the card, its radii, and the depth that a metre toward the eye adds
flat out vec3 light; // on the card's axes
flat out vec3 up;
flat out vec3 albedo;

vec4 texel(int index) {
    ivec2 size = textureSize(bodies, 0);
    int at = gl_InstanceID * TEXELS + index;
    // The image was turned upside down on its way here.
    return texelFetch(bodies, ivec2(at % size.x, size.y - 1 - at / size.x), 0);
}

void main() {
    vec3 first = texel(int(ends.x)).xyz, second = texel(int(ends.y)).xyz;
    vec3 from = mix(first, second, ends.z), to = mix(first, second, ends.w);
    vec4 look = texel(TEXELS - 1);
#ifdef SHADOW
    from -= key_direction * from.y / key_direction.y;
    to -= key_direction * to.y / key_direction.y;
    vec3 facing = vec3(0.0, 1.0, 0.0);
#else
    vec3 facing = normalize(eye - 0.5 * (from + to));
#endif
    // The nudge gives a limb that points at the eye some direction.
    vec3 across = normalize(cross(facing, to - from + vec3(1e-5, 2e-5, 0.0)));
    vec3 along = cross(across, facing);
    float span = max(dot(to - from, along), 1e-5);
    vec2 radii = corner.xy * look.w;
    // With room for the soft edge.
    vec2 reach = 1.15 * max(radii.x, radii.y) * vec2(2.0 * corner.z - 1.0, corner.w);
    vec3 position = mix(from, to, corner.z) + along * reach.x + across * reach.y;
    gl_Position = clip_from_stage * vec4(position, 1.0);

    const float NEARER = 0.1;
    vec4 nearer = clip_from_stage * vec4(position + NEARER * facing, 1.0);
    mat3 axes = mat3(along, across, facing);
    point = reach + vec2(corner.z * span, 0.0);
    limb = vec4(span, radii, 0.5 * (nearer.z / nearer.w - gl_Position.z / gl_Position.w) / NEARER);
    light = key_direction * axes;
    up = vec3(0.0, 1.0, 0.0) * axes;
    albedo = look.rgb;
}
