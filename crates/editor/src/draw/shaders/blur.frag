// One direction of a Gaussian blur with its own width for each layer of the floor's shadow.

uniform sampler2D layers;
uniform vec2 stride;
uniform vec3 widths; // standard deviations, in strides
uniform float merge; // 1 in the last pass, which adds the layers up

in vec2 screen;
layout(location = 0) out vec4 color;

void main() {
    vec3 sum = vec3(0.0);
    vec3 total = vec3(0.0);
    for (int i = -6; i <= 6; i++) {
        vec3 weight = exp(-0.5 * float(i * i) / (widths * widths));
        sum += weight * textureLod(layers, 0.5 * screen + 0.5 + float(i) * stride, 0.0).rgb;
        total += weight;
    }
    vec3 soft = sum / total;
    float darkness = 1.0 - (1.0 - 0.52 * soft.r - 0.34 * soft.g) * (1.0 - 0.75 * soft.b);
    color = vec4(mix(soft, vec3(darkness), merge), 1.0);
}
