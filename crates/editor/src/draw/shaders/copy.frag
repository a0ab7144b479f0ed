uniform sampler2D picture;

in vec2 screen;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(picture, 0.5 * screen + 0.5).rgb, 1.0);
}
