// Places a vertex in stage space. INFLUENCES is 0 for a rigid mesh, else 4 or 8.

uniform mat4 clip_from_stage;

in vec3 position;
in vec3 normal;
out vec3 stage_position;
out vec3 stage_normal;

#ifdef OUTLINE
uniform vec3 eye;
uniform mat3 view_axes;
uniform vec2 outline_width; // In stage space: at any distance, and for each metre from the eye.
#endif

#ifdef TINTED
in vec4 tint;
out vec4 surface_tint;
#endif

#if INFLUENCES == 0
uniform mat4 stage_from_mesh;

mat4x3 placement() {
    return mat4x3(stage_from_mesh);
}
#else
// The three rows of each joint's matrix lie side by side, PALETTE_WIDTH joints to a line.
uniform sampler2D palette;
in uvec4 joints0;
in vec4 weights0;
#if INFLUENCES == 8
in uvec4 joints1;
in vec4 weights1;
#endif

mat3x4 joint_rows(uint joint) {
    ivec2 at = ivec2(3 * (int(joint) % PALETTE_WIDTH), int(joint) / PALETTE_WIDTH);
    return mat3x4(texelFetch(palette, at, 0), texelFetch(palette, at + ivec2(1, 0), 0),
                  texelFetch(palette, at + ivec2(2, 0), 0));
}

mat3x4 blend(uvec4 joints, vec4 weights) {
    return joint_rows(joints.x) * weights.x + joint_rows(joints.y) * weights.y
         + joint_rows(joints.z) * weights.z + joint_rows(joints.w) * weights.w;
}

mat4x3 placement() {
#if INFLUENCES == 8
    return transpose(blend(joints0, weights0) + blend(joints1, weights1));
#else
    return transpose(blend(joints0, weights0));
#endif
}
#endif

void main() {
    mat4x3 m = placement();
    stage_position = m * vec4(position, 1.0);
    // Cofactors are the inverse transpose times the determinant, whose sign is taken out again.
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    vec3 turned = cofactors * normal * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
    stage_normal = turned * inversesqrt(max(dot(turned, turned), 1e-36));
    PASS_UVS
#ifdef OUTLINE
    float width = outline_width.x + outline_width.y * dot(eye - stage_position, view_axes[2]);
#ifdef OUTLINE_MAP
    width *= textureLod(outline_map, (outline_transform * vec3(outline_uv, 1.0)).xy, 0.0).g;
#endif
    stage_position += width * stage_normal;
#endif
#ifdef TINTED
    surface_tint = tint;
#endif
    gl_Position = clip_from_stage * vec4(stage_position, 1.0);
#ifdef OUTLINE
    // Where it has no width, the surface is to win.
    gl_Position.z += 1e-6 * gl_Position.w;
#endif
}
