// Builds a character from its bones, drags and shoves it, and checks each frame against what Rust made of that drag.
// It is both C99 and C++11. The drag comes on standard input, and the example reference_drag describes it.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spring_rig.h"

enum { MOST_BONES = 64, WORD_SIZE = 64, CROWD_SIZE = 20 };

static const float TOLERANCE_MM = 0.1f;

// Every character has a puppet and a pose of its own. Here they share one rig, and one base pose.
static SrRig *rig;
static size_t bone_count;
static SrTransform base[MOST_BONES];
static SrTransform poses[CROWD_SIZE][MOST_BONES];
static SrMember crowd[CROWD_SIZE];

static void require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "replay: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void check(SrStatus status) {
    require(status == SR_OK, sr_error_message());
}

static void read_floats(float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        require(scanf("%f", &numbers[i]) == 1, "expected a number");
    }
}

static void build_rig(void) {
    char names[MOST_BONES][WORD_SIZE];
    SrBone bones[MOST_BONES];
    require(scanf("bones %zu", &bone_count) == 1 && bone_count <= MOST_BONES, "expected up to 64 bones");
    for (size_t i = 0; i < bone_count; i++) {
        int parent;
        require(scanf(" bone %63s %d", names[i], &parent) == 2, "expected a bone");
        read_floats(base[i].translation, 3);
        read_floats(base[i].rotation, 4);
        base[i].scale[0] = base[i].scale[1] = base[i].scale[2] = 1.0f;
        bones[i].name = names[i];
        bones[i].parent = parent;
        bones[i].rest = base[i];
    }

    SrRigDef definition;
    memset(&definition, 0, sizeof definition);
    definition.size = sizeof definition;
    definition.bones = bones;
    definition.bone_count = bone_count;
    check(sr_rig_new(&definition, &rig));
}

// Gives every puppet the same drive.
static void drive(const char *verb) {
    char name[WORD_SIZE];
    SrBall ball;
    float vector[3];
    require(scanf("%63s", name) == 1, "expected a ball");
    check(sr_ball_from_name(name, &ball));
    if (strcmp(verb, "release") != 0) {
        read_floats(vector, 3);
    }
    for (int i = 0; i < CROWD_SIZE; i++) {
        if (strcmp(verb, "pull") == 0) {
            check(sr_puppet_pull(crowd[i].puppet, ball, vector));
        } else if (strcmp(verb, "shove") == 0) {
            check(sr_puppet_shove(crowd[i].puppet, ball, vector));
        } else {
            require(strcmp(verb, "release") == 0, "unknown drive");
            check(sr_puppet_release(crowd[i].puppet, ball));
        }
    }
}

// Steps everyone, and returns how far the worst ball is from where Rust has it.
static float step(SrPuppet *saved) {
    float seconds, expected[SR_BALL_COUNT][3], balls[SR_BALL_COUNT][3];
    read_floats(&seconds, 1);
    for (int ball = 0; ball < SR_BALL_COUNT; ball++) {
        read_floats(expected[ball], 3);
    }

    // The first puppet steps alone, is rolled back, and steps again with the others.
    SrTransform alone[MOST_BONES];
    check(sr_puppet_copy(saved, crowd[0].puppet));
    check(sr_puppet_step(crowd[0].puppet, seconds, base, alone, bone_count));
    check(sr_puppet_copy(crowd[0].puppet, saved));
    check(sr_step_crowd(seconds, crowd, CROWD_SIZE, NULL));
    for (int i = 0; i < CROWD_SIZE; i++) {
        require(memcmp(poses[i], alone, bone_count * sizeof alone[0]) == 0, "the crowd differs from a lone puppet");
    }

    float worst = 0.0f;
    check(sr_rig_balls(rig, alone, bone_count, balls, SR_BALL_COUNT));
    for (int ball = 0; ball < SR_BALL_COUNT; ball++) {
        const float *a = balls[ball], *b = expected[ball];
        worst = fmaxf(worst, hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
    }
    return worst;
}

int main(void) {
    build_rig();
    SrPuppet *saved;
    check(sr_puppet_new(rig, &saved));
    for (int i = 0; i < CROWD_SIZE; i++) {
        check(sr_puppet_new(rig, &crowd[i].puppet));
        crowd[i].base = base;
        crowd[i].pose = poses[i];
        crowd[i].bone_count = bone_count;
    }

    int frames = 0;
    float worst_mm = 0.0f;
    char verb[WORD_SIZE];
    while (scanf("%63s", verb) == 1) {
        if (strcmp(verb, "step") == 0) {
            worst_mm = fmaxf(worst_mm, 1000.0f * step(saved));
            frames++;
        } else {
            drive(verb);
        }
    }

    for (int i = 0; i < CROWD_SIZE; i++) {
        sr_puppet_free(crowd[i].puppet);
    }
    sr_puppet_free(saved);
    sr_rig_free(rig);

    printf("%d frames; the worst ball is %.4f mm from Rust's\n", frames, (double)worst_mm);
    require(frames > 0 && worst_mm <= TOLERANCE_MM, "the replay does not agree with Rust");
    return EXIT_SUCCESS;
}
