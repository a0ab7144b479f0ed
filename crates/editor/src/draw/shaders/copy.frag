// What a pixel lets through is what it gains from a black background to a white one. The colour is premultiplied.

uniform sampler2D picture;
uniform sampler2D on_white;

in vec2 screen;
layout(location = 0) out vec4 color;

void main() {
    vec2 at = 0.5 * screen + 0.5;
    vec3 own = texture(picture, at).rgb;
    color = vec4(own, 1.0 - dot(texture(on_white, at).rgb - own, vec3(1.0 / 3.0)));
}
