// Plays the reference script, and checks each frame against what Rust made of it. It is both C99 and C++11, and runs in
// the folder that the world crate's example reference_script wrote.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "spring_rig.h"

enum { MOST = 256, MOST_BYTES = 1 << 24 };

static void require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "replay_script: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void check(SrStatus status) {
    require(status == SR_OK, sr_error_message());
}

// The file's bytes and a zero after them, until the next call.
static const char *read_file(const char *name, size_t *size) {
    static char bytes[MOST_BYTES];
    FILE *file = fopen(name, "rb");
    require(file != NULL, name);
    *size = fread(bytes, 1, MOST_BYTES - 1, file);
    bytes[*size] = 0;
    fclose(file);
    return bytes;
}

int main(void) {
    size_t size;
    SrRig *rig;
    SrModel model;
    const char *glb = read_file("mannequin.glb", &size);
    check(sr_rig_from_glb((const uint8_t *)glb, size, &rig));
    check(sr_rig_model(rig, &model));
    require(model.bone_count <= MOST && model.morph_target_count <= MOST, "the model is too large");

    SrWorld *world;
    const SrRig *cast[] = {rig, rig};
    check(sr_world_of_script(read_file("script.json", &size), cast, 2, &world));

    int frames = 0;
    float worst_mm = 0.0f, widest_face = 0.0f;
    char *next = (char *)read_file("frames.txt", &size);
    for (const char *end = next + size - 1; next < end; frames++) {
        check(sr_world_step(world, 1.0 / 60));
        for (uint32_t actor = 0; actor < 2; actor++) {
            for (int ball = 0; ball < SR_BALL_COUNT; ball++) {
                float point[3], miss = 0.0f;
                check(sr_world_ball(world, actor, (SrBall)ball, point));
                for (int axis = 0; axis < 3; axis++) miss = hypotf(miss, point[axis] - strtof(next, &next));
                require(1000.0f * miss <= 0.1f, "a ball is over 0.1 mm from Rust's");
                worst_mm = fmaxf(worst_mm, 1000.0f * miss);
            }
            SrTransform pose[MOST];
            float weights[MOST], face = 0.0f;
            check(sr_world_pose(world, actor, pose, model.bone_count, weights, model.morph_target_count));
            for (size_t target = 0; target < model.morph_target_count; target++) face += weights[target];
            require(fabsf(face - strtof(next, &next)) < 1e-4f, "a face differs from Rust's");
            widest_face = fmaxf(widest_face, face);
        }
    }
    sr_world_free(world);
    sr_rig_free(rig);

    printf("%d frames; the worst ball is %.4f mm from Rust's\n", frames, (double)worst_mm);
    require(frames > 0 && widest_face > 0.5f, "nothing was played");
    return EXIT_SUCCESS;
}
