#version 450
// One triangle that covers the screen: the least that a textured frame can cost.

layout(location = 0) out vec2 uv;

void main() {
    vec2 corner = vec2(ivec2(int(gl_VertexIndex) & 1, int(gl_VertexIndex) >> 1));
    uv = corner * vec2(12.0, 4.0);
    gl_Position = vec4(corner * 4.0 - 1.0, 0.5, 1.0);
}
